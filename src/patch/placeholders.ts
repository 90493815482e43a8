import { TracefixError } from '../system/errors';
import { indentOf, lineChanges } from './lines';

const subject = String.raw`(?:code|file|function|method|class|body|implementation|logic|module|script|component|import|content|test|line|field|case|handler|route|definition)(?:e?s)?`;
const untouched = String.raw`(?:unchanged|unmodified|untouched|omitted|(?:the )?same(?: as (?:before|above))?|as (?:is|before|it was|they were))`;
const elisions = [
  String.raw`^(?:the )?(?:rest|remainder) of (?:the |your |this )?(?:\w+ ){0,2}${subject}(?: (?:goes |continues )?(?:here|below))?$`,
  String.raw`^(?:the |all |your )?(?:existing|previous|original|remaining|unchanged|other|same) (?:\w+ )?${subject}(?: (?:goes |go )?(?:here|above|below))?$`,
  String.raw`^(?:the |all )?(?:rest|remainder|remaining|everything else|existing|other|previous|original|${subject})\b.{0,60}\b${untouched}$`,
  String.raw`^(?:keep|leave) (?:the |all )?(?:rest|everything else|(?:existing|remaining|original|other) (?:\w+ )?${subject})\b`,
  String.raw`\b(?:omitted|truncated|elided|removed) for brevity$`,
  String.raw`^(?:unchanged|same as before|no changes?(?: here| below| above)?|snip)$`,
].map((pattern) => new RegExp(pattern, 'i'));
const commentOrEllipsis = /(?:^|\s)(?:#|\/\/|\{?\/\*|<!--|--\s)(.*)|^[[(<]?((?:\.{3}|…)\s.*)/;

function isElisionNote(line: string, removesCode: boolean): boolean {
  const found = line.length <= 200 ? commentOrEllipsis.exec(line) : null;
  const note = found?.[1] ?? found?.[2];
  if (note === undefined) return false;
  const words = note.replace(/[^\p{L}\p{N}]+/gu, ' ').trim();
  const dotted = /^\W*(?:\.{3}|…)/.test(note);
  if (dotted && removesCode && (words === '' || /\b(?:rest|existing|other|more|same|etc)\b/i.test(words))) return true;
  // A remark at the end of a line of code, such as "# unchanged", leaves nothing out.
  const standsAlone = found?.index === 0 || /^(?:\.{3}|…|pass)\s/.test(line);
  return standsAlone && elisions.some((pattern) => pattern.test(words));
}

/** Whether a bare `...` is the whole body of a stub, as Python allows. */
function isStubBody(lines: readonly string[], index: number): boolean {
  const next = lines.slice(index + 1, index + 20).find((line) => line.trim() !== '');
  const closesBlock = next === undefined || indentOf(next).length < indentOf(lines[index] ?? '').length;
  return closesBlock && /(?::|"""|''')\s*(?:#.*)?$/.test((lines[index - 1] ?? '').slice(-200).trimEnd());
}

/** Refuses a change that puts a note such as "rest unchanged" where code should be. */
export function checkPlaceholders(path: string, before: string, after: string): void {
  const [oldLines, newLines] = [before.split('\n'), after.split('\n')];
  const trimmed = (lines: string[]): string[] => lines.map((line) => line.trim());
  const known = new Set(trimmed(oldLines));
  for (const { start, end, newStart, newEnd } of lineChanges(trimmed(oldLines), trimmed(newLines))) {
    const removed = trimmed(oldLines.slice(start, end)).filter(Boolean).length;
    const added = trimmed(newLines.slice(newStart, newEnd));
    const shrinks = removed > added.filter(Boolean).length;
    const placeholder = added.find((line, index) =>
      line === '...' || line === '…'
        ? shrinks || (removed > 0 && !isStubBody(newLines, newStart + index))
        : !known.has(line) && isElisionNote(line, removed > 0),
    );
    if (placeholder === undefined) continue;
    throw new TracefixError(
      'patch-placeholder',
      `The edit of ${path} has the placeholder ${JSON.stringify(placeholder)} in place of code.`,
      'Write out every line of the replacement, or search for fewer lines.',
    );
  }
}
