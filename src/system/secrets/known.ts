import { countChanges, mentionsSecret } from './names';
import type { TextRange } from './ranges';

/**
 * Where a value counts: `anywhere` takes in its pieces, `whole` does not, `word` leaves out where it is used as a name
 * in code, and `quoted` wants quotes right around it.
 */
export type Reach = 'anywhere' | 'whole' | 'word' | 'quoted';

interface SecretForm {
  readonly form: string;
  readonly offset: number;
  readonly reach: Reach;
}

const runLength = 4;
const longestIndexed = 400;
// Stock values of development set-ups. Hiding these words everywhere would make code unreadable.
const stockValue =
  /^(?:true|false|null|none|password|passwd|pass|secret|token|admin|root|user|guest|test|testing|example|default|local|localhost|development|production|postgres|mysql|redis|mongo|ollama|dummy|empty|enabled|disabled|required|\d{1,5})$/i;
// How pytest, unittest, Node and web services mark what they left out.
const cutAfter = /^(?:\\?["'])?(?:\.\.| \.\.\. |…|\*\*|\[\d+ chars\])/;
const cutBefore = /(?:[^\s([{,]\.{2,3}|["']\.{2,3}| \.\.\. |\.{3}\\?"|…|\*\*|chars\])$/;
const beforeName = /(?:\w\.|\/|\b(?:import|from|def|class|new) )$/;
const afterName = /^(?:[([/]|\.[a-z_]| ?=)/i;

export function isLiteral(text: string, { start, end }: TextRange): boolean {
  return /^(["'`])\1$/.test(text.charAt(start - 1) + text.charAt(end));
}

/** How widely to hide a value that was recognised in one place. Unless it `isData` there, it may be a variable. */
export function reachOf(value: string, isData: boolean): Reach | undefined {
  if (/\d/.test(value) && /[a-z]/i.test(value)) return /^[a-z_]+\d$/i.test(value) ? 'whole' : 'anywhere';
  if (value.length >= 16 && !value.includes('_')) return 'anywhere';
  if (!isData) return mentionsSecret(value) ? undefined : 'quoted';
  if (!/^\w+$/.test(value)) return 'anywhere';
  return mentionsSecret(value) ? 'quoted' : 'word';
}

function hashAt(text: string, index: number): number {
  let hash = 0;
  for (let next = index; next < index + runLength; next++) hash = (hash * 131 + text.charCodeAt(next)) & 0x3fffffff;
  return hash;
}

/** A value as programs print it: plain, escaped, in a URL, in Base64 or in hex. */
function formsOf(value: string): string[] {
  const inQuery = new URLSearchParams({ value }).toString().slice('value='.length);
  const inPath = encodeURIComponent(Buffer.from(value).toString());
  const escaped = JSON.stringify(value).slice(1, -1);
  const inPython = value.replace(/['\\]/g, '\\$&');
  // The letters depend on how many bytes come before, as in a `user:password` header.
  const encoded = (value.length < 8 ? [] : [0, 1, 2]).map((skipped) => {
    const bytes = Buffer.from(value).subarray(skipped);
    return bytes.toString('base64').slice(0, Math.floor((bytes.length * 4) / 3));
  });
  const hex = value.length < 8 ? '' : Buffer.from(value).toString('hex');
  // Node prints the first 50 bytes of a Buffer.
  const inBuffer = hex.slice(0, 100).replace(/..(?!$)/g, '$& ');
  return [value, hex, inBuffer, escaped, inPython, inQuery, inQuery.replaceAll('+', '%20'), inPath, ...encoded].filter(
    Boolean,
  );
}

function isWholeMatch({ form, reach }: SecretForm, before: string, after: string): boolean {
  if (reach === 'quoted') return /["'`]$/.test(before) && /^\\?["'`]/.test(after);
  if (reach === 'word' && (beforeName.test(before) || afterName.test(after))) return false;
  const isWord = form.length < 8 || /^[a-z]{1,15}$/i.test(form);
  return !isWord || (/(?:^|\W|\\[nrt])$/.test(before) && !/^\w/.test(after));
}

/** A piece of a secret may be an everyday word too. It counts beside a cut, or when it is too odd or long for chance. */
function isTellingPiece({ form, offset }: SecretForm, piece: string, before: string, after: string): boolean {
  const isLong = piece.length >= 8;
  if (cutAfter.test(after) && (offset === 0 || isLong)) return true;
  if (cutBefore.test(before) && (offset + piece.length === form.length || isLong)) return true;
  if (!isLong) return false;
  return countChanges(piece) >= 3 || piece.length >= Math.max(10, Math.min(20, (form.length * 2) / 3));
}

/** Values to find again, whole or shortened. They are indexed by every run of four characters. */
export class KnownValues {
  private readonly runs = new Map<number, SecretForm[]>();
  private readonly added = new Set<string>();

  add(value: string, reach: Reach): void {
    for (const line of value.split(/[\r\n]+/).map((each) => each.trim())) {
      if (line.length < runLength || stockValue.test(line) || this.added.has(reach + line)) continue;
      this.added.add(reach + line);
      for (const form of new Set(reach === 'anywhere' ? formsOf(line) : [line])) {
        // Only the plain form is looked for in pieces, and of a long one only its ends.
        const last = reach === 'anywhere' && form === line ? form.length - runLength : 0;
        for (let offset = 0; offset <= last; offset++) {
          if (Math.min(offset, last - offset) < longestIndexed / 2) this.index({ form, offset, reach });
        }
      }
    }
  }

  find(text: string): TextRange[] {
    const ranges: TextRange[] = [];
    for (let start = 0; this.runs.size > 0 && start <= text.length - runLength; start++) {
      let end = start;
      for (const entry of this.runs.get(hashAt(text, start)) ?? []) end = Math.max(end, endOfMatch(entry, text, start));
      if (end === start) continue;
      ranges.push({ start, end });
      start = end - 1;
    }
    return ranges;
  }

  private index(entry: SecretForm): void {
    const hash = hashAt(entry.form, entry.offset);
    const entries = this.runs.get(hash) ?? [];
    // A value that repeats itself is listed once for each run.
    if (entry.offset === 0 || entries.at(-1)?.form !== entry.form) entries.push(entry);
    this.runs.set(hash, entries);
  }
}

/** `start` itself when the entry's value, or enough of it, does not stand there. */
function endOfMatch(entry: SecretForm, text: string, start: number): number {
  const { form, offset, reach } = entry;
  if (offset > 0 && text[start - 1] === form[offset - 1]) return start;
  let end = start;
  while (end < text.length && text[end] === form[offset + end - start]) end++;
  if (end - start < runLength) return start;
  const [before, after] = [text.slice(Math.max(0, start - 8), start), text.slice(end, end + 16)];
  if (end - start === form.length) return isWholeMatch(entry, before, after) ? end : start;
  return reach === 'anywhere' && isTellingPiece(entry, text.slice(start, end), before, after) ? end : start;
}
