import { TracefixError } from '../system/errors';
import { limits } from '../system/limits';
import { decodeText } from './encoding';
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
  const name = decodeName(written.trim());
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
  if (/^(?:fffe|feff)/.test(bytes.toString('hex', 0, 2))) bytes = Buffer.from(decodeText(bytes)?.text ?? '');
  let text = bytes.toString('latin1').replace(/^\xef\xbb\xbf/, '');
  if (text.startsWith('\x1b[')) text = text.replace(colourCodes, '');
  const converted = /^(?:diff --git|\+\+\+) [^\n]*/m.exec(text)?.[0].endsWith('\r') ?? false;
  const lines = text.split(converted ? /\r?\n/ : '\n');
  if (lines.at(-1) === '') lines.pop();
  return { lines, converted };
}

function readGitHeader(file: FileDiff, line: string): void {
  const [, key, value = ''] =
    /^(new file mode|deleted file mode|new mode|(?:rename|copy) (?:from|to)|index) (.*)/.exec(line) ?? [];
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

function readFileNames(file: FileDiff, oldLine: string, newLine: string): void {
  if (file.kind === 'rename' || file.kind === 'copy') return;
  const [from, to] = [parseNameLine(oldLine), parseNameLine(newLine)];
  if (from.absent) file.kind = 'create';
  else if (to.absent) file.kind = 'delete';
  file.from = from.absent ? to.name : from.name;
  file.to = to.absent ? from.name : to.name;
}

/** The files of a unified diff, in order. Text around them, such as a commit message, is passed over. */
export function parseDiff(diff: string | Uint8Array): FileDiff[] {
  const { lines, converted } = diffLines(diff);
  const files: FileDiff[] = [];
  let inGitHeader = false;
  for (let index = 0; index < lines.length;) {
    const line = lines[index] ?? '';
    const file = files.at(-1);
    let next = index + 1;
    if (line.startsWith('diff --git ')) {
      const [from, to] = parseGitNames(line.slice('diff --git '.length));
      files.push({ kind: 'edit', from, to, converted, hunks: [] });
      inGitHeader = true;
    } else if (startsFileNames(lines, index)) {
      const named: FileDiff = inGitHeader && file ? file : { kind: 'edit', from: '', to: '', converted, hunks: [] };
      if (named !== file) files.push(named);
      readFileNames(named, line, lines[next++] ?? '');
      inGitHeader = false;
    } else if (/^(?:@@@ |diff --(?:cc|combined) )/.test(line)) {
      throw malformedDiffError('The diff is the combined diff of a merge.');
    } else if (line.startsWith('@@')) {
      if (!file) throw malformedDiffError(`The hunk at line ${index + 1} of the diff names no file.`);
      const parsed = parseHunk(lines, index);
      file.hunks.push(parsed.hunk);
      next = parsed.next;
      inGitHeader = false;
    } else if (line.startsWith('Binary files ') && line.endsWith(' differ')) {
      const message = `The diff leaves out the content of a binary file: "${decodeName(line)}".`;
      throw new TracefixError(
        'file-binary',
        message,
        'For UTF-16 text use "git diff --binary"; leave other files out.',
      );
    } else if (inGitHeader && file && line === 'GIT binary patch') {
      const kind = lines[next++]?.startsWith('delta') ? 'delta' : 'literal';
      while (lines[next]) next++;
      file.binary = { kind, lines: lines.slice(index + 2, next) };
      inGitHeader = false;
    } else if (inGitHeader && file) {
      readGitHeader(file, line);
      inGitHeader = /^[a-z]/.test(line);
    }
    index = next;
  }
  if (files.length === 0) throw malformedDiffError('The text holds no diff.');
  return files;
}
