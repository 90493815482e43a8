import path from 'node:path';
import { makeFailure, type Frame } from '../../failures';
import { pathWithin } from '../../system/project';
import { blockerWords } from './blockers';
import type { HangDiagnosis } from './diagnose';
import { hangType, type HangReport, type ReportedStack } from './hang-report';
import type { Activity, ReadSource } from './stack-activity';
import type { ProcessActivity } from './process-activity';
import { innermostOwn, type Handle, type SampledFrame, type SampledStack } from './samples';

export interface Wording {
  readonly root: string;
  readonly readSource: ReadSource;
  readonly redact: (text: string) => string;
  /** Turns a path in a copy into the project's. */
  readonly toOriginal: (file: string) => string;
}

const mostVariables = 16;
const mostStacksTold = 6;

export function describePlace(frame: { file: string; line: number } | undefined, root: string): string {
  return frame ? `${pathWithin(root, path.resolve(root, frame.file)) ?? frame.file}:${frame.line}` : 'a library';
}

const describeOwnPlace = (holder: SampledStack | Handle, root: string): string =>
  describePlace(innermostOwn(holder), root);

function describeWait({ stack, blocker, kind, why }: Activity, language: string, root: string): string {
  const place = describeOwnPlace(stack, root);
  if (kind === 'polling' || kind === 'ticking')
    return `sleeps in the loop at ${place}, which ${why ?? 'has no way out'}`;
  const made = stack.made ? `, made at ${describePlace(stack.made, root)},` : '';
  const what =
    language === 'javascript' && stack.kind === 'task'
      ? `a promise${made} that never settles`
      : blockerWords[blocker ?? 'call'];
  return `waits at ${place} for ${what}`;
}

function summarize({ kind, stuck, serving, handle }: HangDiagnosis, language: string, root: string): string {
  const [first] = stuck;
  if (kind === 'progressing')
    return 'The program is not stuck: it was still making progress when the time limit ended it.';
  if (kind === 'busy-loop' && first) {
    const place = describeOwnPlace(first.stack, root);
    return first.inLoop ? `Busy loop: the loop at ${place} ${first.why}.` : `Busy: the line at ${place} ${first.why}.`;
  }
  const who = ({ stack }: Activity): string =>
    language === 'python' ? `${stack.kind} "${stack.name}"` : 'the program';
  const isSleep =
    first?.stack.made && handle?.dueMs !== undefined && innermostOwn(handle)?.line === first.stack.made.line;
  if (isSleep) return `Waiting: the program waits at ${describeOwnPlace(first.stack, root)} for ${blockerWords.sleep}.`;
  const waits = stuck.filter(
    ({ blocker }, index) => index === 0 || (kind === 'deadlock' && /lock|signal/.test(blocker ?? '')),
  );
  const told = waits.slice(0, 3).map((activity) => `${who(activity)} ${describeWait(activity, language, root)}`);
  if (kind === 'deadlock') return `Deadlock: ${told.join('; ')}.`;
  if (handle) told.push(`an open ${handle.name} from ${describeOwnPlace(handle, root)} keeps the process alive`);
  const note = serving ? ' For a server or a watch mode, that is normal.' : '';
  return `Waiting: ${told.join('; ') || 'the program is idle, and none of your own code is on its stacks'}.${note}`;
}

async function toFrames(frames: readonly SampledFrame[], wording: Wording): Promise<Frame[]> {
  const result: Frame[] = [];
  for (const { file, line, function: name, own } of frames.filter((frame) => frame.file)) {
    const source = own ? (await wording.readSource(file)).lines[line - 1]?.trim() : undefined;
    const frame = { file: wording.toOriginal(file), line, function: name || '<anonymous>', library: !own };
    result.push(source && source.length < 300 ? { ...frame, source: wording.redact(source) } : frame);
  }
  return result;
}

async function toStack({ stack, kind, blocker }: Activity, wording: Wording): Promise<ReportedStack> {
  const all = Object.entries(innermostOwn(stack)?.variables ?? {});
  // An object's text already shows the attributes that JavaScript's probe reads.
  const shown = all.filter(
    ([name]) => !all.some(([owner, { text }]) => name.startsWith(`${owner}.`) && text.includes('{')),
  );
  const variables = shown.slice(0, mostVariables).map(([name, { text }]) => {
    // With its name, by which a secret may be known.
    const line = wording.redact(`${name} = ${text}`);
    return [name, line.slice(line.indexOf(' = ') + 3)] as const;
  });
  return {
    name: stack.name,
    kind: stack.kind === 'thread' ? 'thread' : 'task',
    state: kind === 'advancing' || kind === 'spinning' ? 'running' : blocker === 'lock' ? 'blocked' : 'waiting',
    frames: await toFrames(stack.frames, wording),
    variables: Object.fromEntries(variables),
  };
}

function describeStack({ name, state, frames, variables = {} }: ReportedStack, root: string): string[] {
  const frame = frames.findLast(({ library }) => !library);
  const values = Object.entries(variables).map(([key, value]) => `    ${key} = ${value}`);
  return frame
    ? [`  ${name}, ${state} at ${describePlace(frame, root)} in ${frame.function}: ${frame.source ?? ''}`, ...values]
    : [];
}

export async function hangReportOf(
  diagnosis: HangDiagnosis,
  processes: readonly ProcessActivity[],
  wording: Wording,
): Promise<HangReport> {
  const { kind, stuck, handle, serving, certain } = diagnosis;
  const { root } = wording;
  const holder = processes.find(({ activities, handles }) =>
    stuck[0] ? activities.includes(stuck[0]) : handle && handles.includes(handle),
  );
  const language = holder?.language ?? 'unknown';
  const summary = wording.redact(summarize(diagnosis, language, root));
  const others = processes.flatMap(({ activities }) => activities).filter((activity) => !stuck.includes(activity));
  const threads = await Promise.all([...stuck, ...others].map((activity) => toStack(activity, wording)));
  const open = processes.flatMap(({ handles }) => handles);
  const handles = (open.some(innermostOwn) || threads.length > 0 ? open.filter(innermostOwn) : open).map(
    (each) => `${each.name} from ${describeOwnPlace(each, root)}`,
  );
  const frames = stuck[0] ? (threads[0]?.frames ?? []) : await toFrames(handle?.frames ?? [], wording);
  if (threads.length === 0 && handle) threads.push({ name: 'main thread', kind: 'thread', state: 'waiting', frames });
  const report = { hung: kind !== 'progressing', kind, summary, threads, handles, serving, certain };
  if (!report.hung || !holder) return { ...report, location: null, failure: null };

  const told = threads.slice(0, mostStacksTold);
  const details = [
    ...told.flatMap((stack) => describeStack(stack, wording.toOriginal(root))),
    ...handles.map((each) => `  Open: ${each}`),
  ];
  const failure = makeFailure({
    language,
    type: hangType,
    message: [summary, ...details].join('\n'),
    frames,
    causes: [
      ...told
        .slice(1, stuck.length)
        .map((stack) => ({ type: null, message: `${stack.name} is ${stack.state} too`, frames: stack.frames })),
      ...(handle && stuck[0]
        ? [{ type: null, message: `an open ${handle.name}`, frames: await toFrames(handle.frames, wording) }]
        : []),
    ],
  });
  return { ...report, location: failure.location, failure };
}
