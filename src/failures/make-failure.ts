import { percentDecoded } from '../system/text';
import type { Cause, Failure, Frame, Language } from './failure';
import { isLibraryPath } from './library-paths';

/** `library` is judged from the path unless it is given. */
export type FrameParts = Omit<Frame, 'library'> & { readonly library?: boolean };

export interface CauseParts {
  readonly type: string | null;
  readonly message: string;
  /** Outermost first. */
  readonly frames?: readonly FrameParts[];
}

export interface FailureParts extends CauseParts {
  readonly language: Language;
  readonly causes?: readonly CauseParts[];
  readonly test?: string;
  readonly text?: string;
}

/** How much of one failure is kept. Past these the middle goes, as both ends say more. */
export const keptOfFailure = { frames: 300, causes: 50, messageCharacters: 8_192, textCharacters: 65_536 } as const;

export function makeFailure(parts: FailureParts): Failure {
  const { type, message, frames } = makeCause(parts);
  const innermost = frames.findLast((frame) => !frame.library);
  const text = parts.text ?? [type, message].filter(Boolean).join(': ');
  return {
    language: parts.language,
    type,
    message,
    count: 1,
    location: innermost
      ? { file: innermost.file, line: innermost.line, ...(innermost.column ? { column: innermost.column } : {}) }
      : null,
    frames,
    causes: keepEnds(parts.causes ?? [], keptOfFailure.causes).map(makeCause),
    ...(parts.test ? { test: parts.test } : {}),
    text: cutMiddle(text, keptOfFailure.textCharacters),
  };
}

/** Whether `makeFailure` leaves some of these parts out. */
export function isOversized({ frames = [], causes = [], message, text = '' }: FailureParts): boolean {
  return (
    frames.length > keptOfFailure.frames ||
    causes.length > keptOfFailure.causes ||
    message.length > keptOfFailure.messageCharacters ||
    text.length > keptOfFailure.textCharacters
  );
}

export function cutMiddle(text: string, length: number): string {
  if (text.length <= length) return text;
  const half = length / 2 - 2;
  return `${text.slice(0, half)} … ${text.slice(-half)}`;
}

function makeCause({ type, message, frames = [] }: CauseParts): Cause {
  const all = frames.map(makeFrame);
  const kept = keepEnds(all, keptOfFailure.frames);
  // Recursion inside a library can leave the user's innermost frame in the middle.
  const innermost = all.findLast((frame) => !frame.library);
  if (innermost && !kept.includes(innermost)) kept[keptOfFailure.frames / 2] = innermost;
  return { type, message: cutMiddle(message.trim(), keptOfFailure.messageCharacters), frames: kept };
}

function makeFrame(parts: FrameParts): Frame {
  const file = decodeFileUrl(parts.file);
  const frame: { -readonly [Key in keyof Frame]: Frame[Key] } = {
    file,
    line: parts.line,
    library: parts.library ?? isLibraryPath(file),
  };
  if (parts.column) frame.column = parts.column;
  if (parts.function) frame.function = parts.function;
  if (parts.source) frame.source = parts.source;
  return frame;
}

function keepEnds<Item>(items: readonly Item[], count: number): Item[] {
  return items.length <= count ? [...items] : [...items.slice(0, count / 2), ...items.slice(-count / 2)];
}

/** `fileURLToPath` won't do: the URL may come from another operating system. */
function decodeFileUrl(file: string): string {
  if (!file.startsWith('file://')) return file;
  const path = file.replace(/^file:(?:\/\/\/(?=[A-Za-z](?::|%3[Aa]))|\/\/(?=\/))?/, '').split('?', 1)[0] ?? '';
  return percentDecoded(path);
}
