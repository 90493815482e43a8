import { decode, encodingOf } from '../system/decode';
import { TracefixError } from '../system/errors';
import { limits } from '../system/limits';
import type { BinaryHunk } from './git-binary';
import { malformedDiffError, parseHunk, startsFileNames, type Hunk } from './parse-hunk';

/** One file's part of a diff. Hunks hold bytes, one to a character, since each file may have its own encoding. */
export interface FileDiff {
  kind: 'edit' | 'create' | 'delete' | 'rename' | 'copy';
  /** As written, with any prefix such as `a/`. */
  from: string;
  to: string;
  prefixed?: boolean;
  /** The Git mode after the change, if the diff sets one. */
  newMode?: string;
  oldBlobId?: string;
  binary?: BinaryHunk;
  /** The diff's own line endings were converted, so they say nothing about the file's. */
  readonly converted: boolean;
  readonly hunks: Hunk[];
}

const escapes: Readonly<Record<string, string>> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
const quotedName = String.raw`"(?:[^"\\]|\\.)*"`;
// eslint-disable-next-line no-control-regex
const colourCodes = /\x1b\[[\d;]*m/g;

/** `trimEnd` would also take the byte 0xA0, in which letters such as "à" end. */
const trimBytesEnd = (bytes: string): string => bytes.replace(/(?<![ \t\r])[ \t\r]+$/, '');

function decodeName(written: string): string {
  const bytes = /^".*"$/.test(written)
    ? written
        .slice(1, -1)
        .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
          code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (escapes[code] ?? code),
        )
    : written;
  return Buffer.from(bytes, 'latin1').toString();
}

/** The name on a `---` or `+++` line, and whether the line says that there is no such file. */
function parseNameLine(line: string): { name: string; absent: boolean } {
  const [written = '', time = ''] = line.slice(4).split(/\t| (?=\d{4}-\d\d-\d\d \d\d:)/);
  const name = decodeName(trimBytesEnd(written).trimStart());
  // `diff -N` dates an absent file to the epoch.
  return { name, absent: /^(?:\/dev\/null|nul)$/i.test(name) || Date.parse(time) === 0 };
}

/** The names after `diff --git`. Unquoted ones may hold spaces, but then either they are equal or a rename follows. */
function parseGitNames(names: string): [string, string] {
  const quoted = new RegExp(`^(${quotedName}) (.*)$|^([^"]*) (${quotedName})$`).exec(names);
  if (quoted) return [decodeName(quoted[1] ?? quoted[3] ?? ''), decodeName(quoted[2] ?? quoted[4] ?? '')];
  const middle = Math.floor(names.length / 2);
  return [decodeName(names.slice(0, middle)), decodeName(names.slice(middle + 1))];
}

function diffLines(diff: string | Uint8Array): { lines: string[]; converted: boolean } {
  let bytes = Buffer.from(diff);
  if (bytes.length > limits.pasteBytes) {
    const message = `The diff is over the limit of ${limits.pasteBytes / 2 ** 20} MiB.`;
    throw new TracefixError('diff-too-large', message, 'Split it, or leave generated files out.');
  }
  if (encodingOf(bytes).startsWith('utf16')) bytes = Buffer.from(decode(bytes));
  let text = bytes.toString('latin1').replace(/^\xef\xbb\xbf/, '');
  // A file's own colour codes come after a line's sign.
  if (`\n${text}`.includes('\n\x1b[')) text = text.replace(colourCodes, '');
  // Line endings that are only CR, as the classic Mac OS saved them, are converted ones too.
  if (!text.includes('\n')) text = text.replaceAll('\r', '\r\n');
  const converted = /^[ \t>]*(?:diff --git|\+\+\+) [^\n]*/m.exec(text)?.[0].endsWith('\r') ?? false;
  const lines = text.split(converted ? /\r?\n/ : '\n');
  if (lines.at(-1) === '') lines.pop();
  return { lines, converted };
}

function readGitHeader(file: FileDiff, line: string): void {
  const [, key, value = ''] =
    /^(new file mode|deleted file mode|new mode|(?:rename|copy) (?:from|to)|index) (.*)/.exec(trimBytesEnd(line)) ?? [];
  if (key === undefined) return;
  if (/mode|index/.test(key) && /(?:^| )1[26]0000$/.test(value)) {
    const message = `The diff changes the link or submodule ${file.to}.`;
    throw new TracefixError('diff-unsupported', message, 'Tracefix changes text files only: leave it out of the diff.');
  }
  if (key === 'new file mode') file.kind = 'create';
  if (key === 'deleted file mode') file.kind = 'delete';
  if (key.startsWith('new ')) file.newMode = value;
  if (key === 'index') file.oldBlobId = value.split('..')[0];
  if (key.endsWith(' from')) {
    // These lines never carry the prefix that the diff's other names may have.
    const name = decodeName(value);
    file.prefixed = /^\w\//.test(file.from) && (name.startsWith(file.from.slice(2)) || file.from.startsWith(name, 2));
    file.from = file.prefixed ? `a/${name}` : name;
  }
  if (key.endsWith(' to')) {
    file.to = (file.prefixed ? 'b/' : '') + decodeName(value);
    file.kind = key === 'copy to' ? 'copy' : 'rename';
  }
}

/** Reads the `---` and `+++` lines at `index`. Gives the index of the line after them. */
function readFileNames(file: FileDiff, lines: readonly string[], index: number): number {
  if (file.kind === 'rename' || file.kind === 'copy') return index + 2;
  const [from, to] = [parseNameLine(lines[index] ?? ''), parseNameLine(lines[index + 1] ?? '')];
  if (from.absent) file.kind = 'create';
  else if (to.absent) file.kind = 'delete';
  file.from = from.absent ? to.name : from.name;
  file.to = to.absent ? from.name : to.name;
  return index + 2;
}

/** Removes the indent or the quote marks from a diff that starts at line `first`, as in a Markdown list. */
function removeMargin(lines: string[], first: number): void {
  const [, margin, start] = /^([ \t>]+)(diff --git |--- (?=\S))/.exec(lines[first] ?? '') ?? [];
  if (!margin || (start === '--- ' && !lines[first + 1]?.startsWith(`${margin}+++ `))) return;
  for (let index = first; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const isInside = line.startsWith(margin) || margin.startsWith(line);
    const text = isInside ? line.slice(margin.length) : line.replace(/^[ \t>]+/, '');
    lines[index] = text;
    if (!isInside || /^(?:```|~~~)/.test(text)) return;
  }
}

function refuseUnsupported(line: string): void {
  if (/^(?:@@@ |diff --(?:cc|combined) )/.test(line)) {
    throw malformedDiffError('The diff is the combined diff of a merge.');
  }
  if (line.startsWith('Binary files ') && line.endsWith(' differ')) {
    const message = `The diff leaves out the content of a binary file: "${decodeName(line)}".`;
    throw new TracefixError('file-binary', message, 'For UTF-16 text use "git diff --binary"; leave other files out.');
  }
}

/** Reads the lines that follow `diff --git`, from line `first`. Gives the index of the line after them. */
function readGitHeaders(file: FileDiff, lines: readonly string[], first: number): number {
  let index = first;
  for (; /^(?!diff )[a-z]/.test(lines[index] ?? ''); index++) readGitHeader(file, lines[index] ?? '');
  if (startsFileNames(lines, index)) return readFileNames(file, lines, index);
  if (lines[index] !== 'GIT binary patch') return index;
  let end = index + 2;
  while (lines[end]) end++;
  file.binary = {
    kind: lines[index + 1]?.startsWith('delta') ? 'delta' : 'literal',
    lines: lines.slice(index + 2, end),
  };
  return end;
}

/** The files of a unified diff, in order. Text around them, such as a commit message, is passed over. */
export function parseDiff(diff: string | Uint8Array): FileDiff[] {
  const { lines, converted } = diffLines(diff);
  const files: FileDiff[] = [];
  const addFile = (from = '', to = ''): FileDiff => {
    const file: FileDiff = { kind: 'edit', from, to, converted, hunks: [] };
    files.push(file);
    return file;
  };
  // In git's own output, an indented diff is a quotation in a commit message.
  const hasCommitMessages = /^(?:commit|From) [0-9a-f]{7}/.test(lines[0] ?? '');
  for (let index = 0; index < lines.length;) {
    if (!hasCommitMessages) removeMargin(lines, index);
    const line = lines[index] ?? '';
    refuseUnsupported(line);
    if (line.startsWith('diff --git ')) {
      index = readGitHeaders(
        addFile(...parseGitNames(trimBytesEnd(line.slice('diff --git '.length)))),
        lines,
        index + 1,
      );
    } else if (startsFileNames(lines, index)) index = readFileNames(addFile(), lines, index);
    else if (line.startsWith('@@')) {
      const file = files.at(-1);
      if (!file) throw malformedDiffError(`The hunk at line ${index + 1} of the diff names no file.`);
      const { hunk, next } = parseHunk(lines, index);
      file.hunks.push(hunk);
      index = next;
    } else index++;
  }
  if (files.length === 0 && lines[0]?.includes('\0')) {
    throw malformedDiffError('The diff is binary data, or UTF-16 with no byte order mark.');
  }
  if (files.length === 0) throw malformedDiffError('The text holds no diff.');
  return files;
}
