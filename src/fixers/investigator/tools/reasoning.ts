import { resolve } from 'node:path';
import * as z from 'zod';
import { firstProjectFile } from '../../../files/read';
import { realPathOf } from '../../../system/files';
import type { Project } from '../../../system/project';
import { looseEditList, readEditList } from '../../model/edits';
import { patchFromReply } from '../../model/make-patch';
import { UnusableReply } from '../../model/unusable';
import { confidences, type Step } from '../../../protocol/steps';
import { defineTool } from '../tool';

const confidence = z.enum(confidences);
const words = z.string().trim().min(1).max(4_000);
const fewTexts = z.array(z.string().max(300)).max(8).default([]);
const searches = fewTexts.describe('Web searches that the user might try.');

/** Those of `path` or `path:line` that are files of the project. A path starts at `cwd`, or else at the root. */
export async function placesOf(
  named: readonly string[],
  project: Project,
  cwd = project.root,
): Promise<Step['places']> {
  const places: Step['places'][number][] = [];
  for (const name of named) {
    const [, file = name, line] = /^(.+):(\d{1,7})(?:-\d+)?$/.exec(name) ?? [];
    const path = await firstProjectFile(project, [realPathOf(resolve(cwd, file)) ?? file, file]);
    if (path) places.push(line ? { path, line: Number(line) } : { path });
  }
  return places;
}

export const noteTool = defineTool({
  name: 'note',
  description: 'Record a finding, with your hypothesis and how sure you are. Old tool output is dropped; notes stay.',
  parameters: {
    finding: words,
    hypothesis: words.optional(),
    confidence: confidence.optional(),
    files: fewTexts.describe('The evidence, each as path:line.'),
    methods: fewTexts,
  },
  call: async ({ finding, files, ...belief }, { codebase }) => ({
    text: 'Noted.',
    step: {
      kind: 'finding',
      title: 'Finding',
      detail: finding,
      places: await placesOf(files, codebase.project),
      ...belief,
    },
  }),
});

export const backtrackTool = defineTool({
  name: 'backtrack',
  description: 'Withdraw a step and the reasoning after it, when it has led nowhere.',
  parameters: { step: z.int().min(1), reason: words },
  call({ step, reason }, { timeline }) {
    timeline.backtrack(step, reason);
    return Promise.resolve({ text: `Step ${step} and what followed are withdrawn.`, withdrawnFrom: step });
  },
});

export const askUserTool = defineTool({
  name: 'ask_user',
  description: 'Ask the user for a fact that the project cannot tell you, such as the intended result.',
  parameters: { question: words },
  needs: 'askUser',
  async call({ question }, { access }) {
    const answer = (await access.askUser?.(question))?.trim();
    return {
      text: answer ? `The user answers: ${answer}` : 'The user gave no answer. Go on without it.',
      step: { kind: 'question', title: question, detail: answer || 'No answer.' },
    };
  },
});

export const tryPatchTool = defineTool({
  name: 'try_patch',
  description:
    'Propose the fix. It is run on the copy, and you get the result if it fails. Each try starts from the unpatched files. "search" is a few whole lines, copied exactly and without line numbers, that occur once in the file. A new file is an edit with "kind": "create", "path" and "text".',
  parameters: { rootCause: words, confidence: confidence.optional(), edits: looseEditList, searches },
  async call({ rootCause, confidence, edits, searches }, { codebase, redactor }) {
    const patch = await patchFromReply(codebase.project, readEditList(edits), redactor);
    if (patch.changes.length === 0) throw new UnusableReply('edit', 'Those edits change nothing.');
    const places = patch.changes.filter(({ after }) => after !== null).map(({ path }) => ({ path }));
    return {
      text: '',
      step: { kind: 'finding', title: 'Proposed a fix', detail: '', places, hypothesis: rootCause, confidence },
      proposal: { diagnosis: { rootCause, manualChecks: [], searches }, patch },
    };
  },
});

export const concludeTool = defineTool({
  name: 'conclude',
  description: 'End with no patch: the code is right and the user must act, or you can find no fix.',
  parameters: { rootCause: words, confidence: confidence.optional(), userAction: z.string().optional(), searches },
  call: ({ rootCause, confidence, userAction, searches }) =>
    Promise.resolve({
      text: '',
      step: { kind: 'finding', title: 'Concluded', detail: userAction ?? '', hypothesis: rootCause, confidence },
      proposal: {
        diagnosis: { rootCause, manualChecks: [], searches, ...(userAction?.trim() && { userAction }) },
        patch: null,
      },
    }),
});
