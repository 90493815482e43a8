import type { Cause, Failure, Frame } from '../../failures/failure';
import type { Redactor } from '../../system/redaction';
import { estimateTokens } from '../../system/tokens';
import type { FramePlace } from '../paths/place';
import { shortenMiddle } from './shorten';

export interface FailureView {
  readonly failure: Failure;
  readonly command: string | undefined;
  /** Where the frames that are in the project now lie. */
  readonly places: ReadonlyMap<Frame, FramePlace>;
  /** Its `code` is already redacted. */
  readonly failingLine: { readonly path: string; readonly line: number; readonly code: string } | undefined;
  readonly redactor: Redactor;
}

const mostCauses = 8;
const leastMessageTokens = 40;

/** The exception, its failing line, its stack and its causes, in about `tokens`. The exception always stays. */
export function renderFailure(view: FailureView, tokens: number): string {
  const { failure, command, failingLine, redactor } = view;
  const cut = (text: string, share: number): string =>
    shortenMiddle(redactor.redact(text), Math.max(30, Math.floor(tokens * share)));
  const title = ({ type, message }: Cause): string => [type, message].filter(Boolean).join(': ');
  const { causes } = failure;
  // The last cause is the root one, so it is the middle of a long chain that goes.
  const kept = causes.length > mostCauses ? [...causes.slice(0, mostCauses - 2), ...causes.slice(-2)] : causes;
  const facts = [
    failure.test === undefined ? '' : `Test: ${cut(failure.test, 0.05)}`,
    command === undefined ? '' : `Command: ${cut(command, 0.05)}`,
    failingLine ? `Failing line: ${failingLine.path}, line ${failingLine.line}` : '',
    failingLine ? `    ${shortenMiddle(failingLine.code.trim(), Math.max(30, tokens / 10))}` : '',
  ];
  const rest = [
    ...facts,
    describeStack(failure.frames, view, tokens * (kept.length > 0 ? 0.25 : 0.4)),
    ...kept.flatMap((cause) => [
      `Caused by ${cut(title(cause), 0.15 / kept.length)}`,
      describeStack(cause.frames, view, (tokens * 0.15) / kept.length),
    ]),
    kept.length < causes.length ? `(${causes.length - kept.length} more causes in the middle are left out)` : '',
  ]
    .filter(Boolean)
    .join('\n');
  const others = shortenMiddle(rest, Math.floor(tokens * 0.7));
  const room = Math.max(leastMessageTokens, tokens - estimateTokens(others));
  const headline = shortenMiddle(redactor.redact(title(failure)), room);
  return [headline, others].filter(Boolean).join('\n');
}

function describeStack(frames: readonly Frame[], view: FailureView, tokens: number): string {
  const entries: string[] = [];
  const seen = new Set<string>();
  let folded: Frame[] = [];
  let repeats = 0;
  const flush = (): void => {
    if (folded.length > 0) entries.push(view.redactor.redact(`  ... ${describeFolded(folded)}`));
    if (repeats > 0) entries.push(`  ... ${repeats} repeats of frames above`);
    folded = [];
    repeats = 0;
  };
  for (const [index, frame] of frames.entries()) {
    const key = `${frame.file}:${frame.line}`;
    // The frame that raised says what the library objected to.
    if (frame.library && index < frames.length - 1) folded.push(frame);
    else if (seen.has(key)) repeats++;
    else {
      flush();
      seen.add(key);
      entries.push(describeFrame(frame, view));
    }
  }
  flush();
  if (entries.length === 0) return '';
  // Frames go from just below the outermost, as the innermost matter most.
  let room = tokens - estimateTokens(entries[0] ?? '');
  const firstKept = entries.findLastIndex((entry, index) => index === 0 || (room -= estimateTokens(entry) + 1) < 0) + 1;
  const dropped = Math.min(firstKept, entries.length - 1) - 1;
  if (dropped > 1) entries.splice(1, dropped, `  ... ${dropped} more frames`);
  return ['Stack, innermost last:', ...entries].join('\n');
}

function describeFrame(frame: Frame, { places, redactor }: FailureView): string {
  const place = places.get(frame);
  const file = place?.path ?? (frame.library ? frame.file.split(/(?:-packages|node_modules)[\\/]/).at(-1) : frame.file);
  const where = `${file}:${place?.line ?? frame.line}${frame.function ? ` in ${frame.function}` : ''}`;
  const lines = [
    `  ${where}${frame.library ? ' (library)' : ''}`,
    ...(frame.source ? [`    ${frame.source.trim()}`] : []),
  ];
  return lines.map((line) => shortenMiddle(redactor.redact(line), 80)).join('\n');
}

function describeFolded(frames: readonly Frame[]): string {
  const packages = frames.flatMap(
    ({ file }) =>
      /.*(?:-packages|node_modules)\/((?:@[^/]+\/)?[^/.]+)/.exec(file.slice(-500).replaceAll('\\', '/'))?.[1] ?? [],
  );
  const names = [...new Set(packages)].slice(0, 4).join(', ');
  return `${frames.length} library ${frames.length === 1 ? 'frame' : 'frames'}${names && ` (${names})`}`;
}
