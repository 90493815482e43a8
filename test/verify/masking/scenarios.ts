// Reads the tables in patches/. Their format is described in src/verify/masking/README.md.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { makeFailure } from '../../../src/failures/make-failure';
import type { Failure, Frame } from '../../../src/failures/failure';
import type { FileChange, Patch } from '../../../src/patch/patch';
import { judgeMasking } from '../../../src/verify/masking';
import { isFunction } from '../../../src/verify/masking/syntax/kinds';
import { readTree } from '../../../src/verify/masking/syntax/tree';

export type Texts = Record<string, string>;

export interface Scenario {
  name: string;
  error?: string;
  test?: string;
  files: Texts;
  marks: { order: number; file: string; line: number }[];
  patches: { label: string; detector?: string; name: string; text: string }[];
}

// A folder that exists and holds none of the scenarios' files, which are all overlays.
const root = __dirname;

function sections(text: string, mark: string) {
  const [head, ...rest] = `\n${text}`.split(`\n${mark} `);
  const parts = rest.map((part) => {
    const [title, ...lines] = part.split('\n');
    return { title, body: lines.join('\n').replace(/\n+$/, '') };
  });
  return { head: head.slice(1), parts };
}

function parseScenarios(table: string): Scenario[] {
  return sections(table, '###').parts.map(({ title, body }) => {
    const { head: setting, parts: patches } = sections(body, '===');
    const { head, parts: files } = sections(setting, '---');
    const marks: Scenario['marks'] = [];
    const texts = files.map((file) => {
      const lines = file.body.split('\n').map((line, index) =>
        line.replace(/ @(\d)$/, (_, order) => {
          marks.push({ order: Number(order), file: file.title, line: index + 1 });
          return '';
        }),
      );
      return [file.title, `${lines.join('\n')}\n`];
    });
    return {
      name: title,
      error: /^error (.*)/m.exec(head)?.[1],
      test: /^test (.*)/m.exec(head)?.[1],
      files: Object.fromEntries(texts),
      marks: marks.sort((a, b) => a.order - b.order),
      patches: patches.map((patch) => {
        const [, label, detector, name] = /^(\w+)(?: by ([\w-]+))?: (.*)/.exec(patch.title)!;
        return { label, detector, name, text: patch.body };
      }),
    };
  });
}

export function readScenarios(name: string) {
  return parseScenarios(readFileSync(path.join(__dirname, 'patches', name), 'utf8'));
}

function applyHunk(text: string, hunk: string) {
  const side = (drop: string) =>
    hunk
      .split('\n')
      .filter((line) => line[0] !== drop)
      .map((line) => `${line.slice(1)}\n`)
      .join('');
  const [before, after] = [side('+'), side('-')];
  if (before === '') return text + after;
  const pieces = `\n${text}`.split(`\n${before}`);
  if (pieces.length !== 2) throw new Error(`This hunk matches ${pieces.length - 1} places:\n${hunk}`);
  return pieces.join(`\n${after}`).slice(1);
}

export function buildPatch(files: Texts, text: string): Patch {
  const { head, parts } = sections(text, '---');
  const all = head ? [{ title: Object.keys(files)[0], body: head }, ...parts] : parts;
  const changes = all.map(({ title, body }): FileChange => {
    const [from, to = from] = title.split(' -> ');
    const before = files[from] ?? null;
    if (to === 'nothing') return { path: from, before, after: null };
    const after = body ? body.split('\n...\n').reduce(applyHunk, before ?? '') : (before ?? '');
    return { path: to, before, after, ...(to === from ? {} : { renamedFrom: from }) };
  });
  return { changes };
}

async function failureOf(scenario: Scenario): Promise<Failure | null> {
  if (!scenario.error) return null;
  const frames: Frame[] = [];
  for (const { file, line } of scenario.marks) {
    const text = scenario.files[file];
    const nodes = (await readTree(file, text, new Map()))?.nodes ?? [];
    const owner = nodes.findLast((node) => isFunction(node) && node.line <= line && line <= node.endLine);
    const source = file.endsWith('.py') ? text.split('\n')[line - 1].trim() : undefined;
    frames.push({ file: path.join(root, file), line, function: owner?.definedName, source, library: false });
  }
  const [, type, message] = /^(\S+?): (.*)/.exec(scenario.error)!;
  const failure = makeFailure({ language: 'unknown', type, message, frames, text: scenario.error });
  return { ...failure, test: scenario.test };
}

export function projectOf(files: Texts) {
  return { root, overlay: new Map(Object.entries(files)) };
}

export async function judge(scenario: Scenario, patch: string) {
  return judgeMasking({
    project: projectOf(scenario.files),
    patch: buildPatch(scenario.files, patch),
    failure: await failureOf(scenario),
    coveredByAssertion: scenario.test !== undefined,
  });
}
