import { findProjectFile } from '../../files/read';
import { enclosingFunction, wholeFile, windowAround } from '../selection/excerpt';
import type { Codebase, Found, SourceFile } from './codebase';
import type { Span } from '../../languages/nodes';
import type { Definition } from './outline';

/** What a request names. With no `span`, it is the whole file. */
export interface RequestedCode {
  readonly file: SourceFile;
  readonly span?: Span;
}

const mostFound = 40;
const linesAround = 15;

/** Innermost first: `total` and `Cart` of `Cart.total()`. */
const partsOf = (symbol: string): string[] =>
  symbol
    .replace(/\(\)$/, '')
    .split(/\.|::|#/)
    .reverse();

/** `Cart.total` means the method of that class. Where there is none, `Cart` may be a module or a variable. */
function named(all: readonly Found[], symbol: string): Found[] {
  const [name = '', owner] = partsOf(symbol);
  const namesakes = all.filter(({ definition }) => definition.names.includes(name));
  const isOwned = ({ parent }: Definition): boolean => parent?.names.includes(owner ?? '') ?? false;
  const owned = namesakes.filter(({ definition }) => isOwned(definition));
  return owned.length > 0 ? owned : namesakes;
}

const definitionsIn = (file: SourceFile): Found[] => file.definitions.map((definition) => ({ file, definition }));

/** The definitions of a function, method, class or constant, those nearest to the path `near` first. */
async function findSymbol(codebase: Codebase, symbol: string, near = ''): Promise<Found[]> {
  const [name = ''] = partsOf(symbol);
  const found: Found[] = [];
  for await (const { path, text } of codebase.texts.nearest(near)) {
    const file = name !== '' && text.includes(name) ? await codebase.open(path) : undefined;
    if (file && found.push(...named(definitionsIn(file), name)) >= mostFound) break;
  }
  return named(found, symbol);
}

function requestedPart(file: SourceFile, part: string): RequestedCode[] {
  const [, first, last] = /^(?:lines? |L)?(\d+)(?:\s*[-–:]\s*L?(\d+))?$/.exec(part) ?? [];
  if (first === undefined) {
    const found = part === '' ? [] : named(definitionsIn(file), part);
    return found.length > 0 ? found.map(({ definition }) => ({ file, span: definition })) : [{ file }];
  }
  const start = Math.min(Math.max(Number(first), 1), file.lines.length);
  const around = enclosingFunction(file, start) ?? windowAround(start, linesAround, wholeFile(file));
  const span = last === undefined ? around : { start, end: Math.max(Number(last), start) };
  return [{ file, span: { start: span.start, end: Math.min(span.end, file.lines.length) } }];
}

/**
 * The code that `request` names: `path`, `path:40-80`, `path:52` for the function at a line, `path:Cart.total`, or a
 * symbol alone. It gives no file that the evidence may not hold.
 */
export async function findRequestedCode(codebase: Codebase, request: string, near = ''): Promise<RequestedCode[]> {
  const [, head = request, part = ''] = /^(.+?\.\w+)(?::{1,2}|#|, )\s*(.+)$/.exec(request) ?? [];
  for (const [name, rest] of [
    [request, ''],
    [head, part.trim()],
  ] as const) {
    const path = await findProjectFile(codebase.project, name);
    const file = path === undefined ? undefined : await codebase.open(path);
    if (file) return requestedPart(file, rest);
  }
  // A file's ending is no symbol.
  const symbol = part || (/[\\/]|\.(?:py|[cm]?[jt]sx?)$/.test(request) ? '' : request);
  return (await findSymbol(codebase, symbol, near)).map(({ file, definition }) => ({ file, span: definition }));
}
