import { printedErrorObject } from './cleaning/json-logs';
import { LineSplitter } from './cleaning/line-splitter';
import { unindented, withLineBreaks } from './cleaning/reshaped-pastes';
import { stripPrefixes } from './cleaning/prefixes';
import { cleanLine, cleanText } from './cleaning/terminal-codes';
import type { Failure } from './failure';
import { readLoneError } from './formats/lone-error';
import { LineRouter } from './line-router';
import { makeFailure } from './make-failure';
import type { InputState, FoundFailure } from './report-reader';

const longestPaste = 32_768;
const longestLoneErrorText = 2_000;
const continuations = ['During handling of', 'The above exception', 'Caused by:', 'Next ', 'goroutine '];

/** Finds failures in text that arrives in pieces. Each occurrence is returned once, when it is complete. */
export class FailureScanner {
  private found: FoundFailure[] = [];
  private readonly router = new LineRouter((each) => this.found.push(each));
  private readonly splitter = new LineSplitter((line, isPlain) => this.router.add(line, isPlain));
  /** The whole input, for as long as it is short and has shown no failure. */
  private shortText: string | undefined = '';

  /** `onFound` also learns where each failure was, and what the limits cut. */
  constructor(private readonly onFound?: (each: FoundFailure) => void) {}

  get hasCutLine(): boolean {
    return this.splitter.hasCutLine;
  }

  push(chunk: string): Failure[] {
    if (this.shortText !== undefined) {
      this.shortText = this.shortText.length + chunk.length > longestPaste ? undefined : this.shortText + chunk;
    }
    this.splitter.push(chunk);
    return this.take('flowing');
  }

  /** The stream has gone quiet but may go on: returns what is whole so far, and holds what is half printed. */
  flush(): Failure[] {
    return this.take(continuesReport(this.splitter.unfinished) ? 'flowing' : 'quiet');
  }

  end(): Failure[] {
    this.splitter.end();
    return this.take('ended');
  }

  private take(flow: InputState): Failure[] {
    this.router.read(flow);
    const isPaste = flow === 'ended' && this.found.length === 0;
    const found = isPaste && this.shortText ? readPaste(this.shortText) : this.found;
    this.found = [];
    if (found.length > 0 || flow === 'ended') this.shortText = undefined;
    for (const each of found.sort((a, b) => a.order - b.order)) this.onFound?.(each);
    return found.map(({ failure }) => failure);
  }
}

/** A short text that showed no failure as it stands may be one that was reshaped on its way here. */
function readPaste(text: string): FoundFailure[] {
  const plain = cleanText(text);
  for (const restore of [printedErrorObject, unindented, withLineBreaks]) {
    const found: FoundFailure[] = [];
    const router = new LineRouter((each) => found.push(each));
    for (const line of restore(plain)?.split('\n') ?? []) router.add(line);
    router.read('ended');
    // A sentence may quote a frame, which is no failure without an error.
    const stated = found.filter(
      ({ failure }) => failure.type ?? (failure.message || failure.text.includes('Uncaught')),
    );
    if (stated.length > 0) return stated;
  }
  const lone = text.length > longestLoneErrorText ? undefined : readLoneError(text);
  return lone ? [{ failure: makeFailure(lone), order: 1, isCut: false }] : [];
}

/** Whether a line that is still being written looks like more of a report, and not like a prompt. */
function continuesReport(unfinished: string): boolean {
  const { text } = stripPrefixes(cleanLine(unfinished.slice(0, 200)));
  if (text === '') return false;
  return (
    /^\s+(?:$|a$|at\b|from |File |\.\.\.|[[/|+])/.test(text) ||
    continuations.some((words) => words.startsWith(text.slice(0, words.length)))
  );
}
