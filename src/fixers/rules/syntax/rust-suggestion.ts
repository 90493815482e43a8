import { insert, offsetOf, replace } from '../edits';
import { isTypoFor } from '../imports/likeness';
import type { Replacement, RuleInput } from '../rule';

/** An edit that a compiler spells out. */
export interface Suggestion {
  readonly label: string;
  readonly replacements: readonly Replacement[];
  /** False for one that makes the code compile, and may change what it means. */
  readonly sure: boolean;
}

// Other advice, such as to clone, unwrap or convert a value, is a decision about the program.
const mechanical =
  /\b(?:to be|binding) mutable|consider (?:mutably )?borrowing|consider importing this|perhaps you want to import it|remove this semicolon|add `;`|missing `,`|use parentheses to call|use `!` to invoke|add `mut`|dereferencing the borrow|removing the borrow/;

/** rustc's `help:` notes: those that show the changed lines, and those beside the marks under the failing one. */
export function rustSuggestions(input: RuleInput): Suggestion[] {
  const { failure, file } = input;
  const [, ...notes] = failure.text.split(/^\s*help: /m);
  const shown = notes.flatMap((note) => {
    const [label = '', ...lines] = note.split(/^\s*note: /m)[0]?.split('\n') ?? [];
    const other = lines.map((line) => /^\s*--> (.+?):\d/.exec(line)?.[1]).find(Boolean);
    if (other !== undefined && !file.path.endsWith(other)) return [];
    const rows = lines.flatMap((line) => {
      const [, number, sign = '', text = ''] = /^\s*(\d+) ([-+|~]) (.*)/.exec(line) ?? [];
      return number === undefined ? [] : { line: Number(number), sign, text: text.trim() };
    });
    const isMechanical = mechanical.test(label);
    const edits = rows.flatMap(({ line, sign, text }, index) => {
      const old = file.lines[line - 1] ?? '';
      const indent = /^\s*/.exec(old)?.[0] ?? '';
      const start = offsetOf(file.text, line) + indent.length;
      const isAdded = sign === '+' && rows[index - 1]?.sign !== '-';
      if (sign === '-' || (!isAdded && old.trim() === text) || /\/\* .* \*\/|todo!/.test(text)) return [];
      const replacement = isAdded
        ? insert(start, `${text}\n${indent}`)
        : replace({ start, end: start + old.trim().length }, text);
      return { replacement, sure: isMechanical || (label.includes('similar name') && isTypoLine(old, text)) };
    });
    if (label.includes('one of these'))
      return edits.map(({ replacement }) => ({
        label: replacement.text.trim(),
        replacements: [replacement],
        sure: false,
      }));
    return edits.length === 0
      ? []
      : { label, replacements: edits.map(({ replacement }) => replacement), sure: edits.every(({ sure }) => sure) };
  });
  return [...shown, ...inlineSuggestion(input)];
}

function isTypoLine(before: string, after: string): boolean {
  const [old = [], changed = []] = [before, after].map((line) => line.match(/\w+/g) ?? []);
  return (
    old.length === changed.length &&
    old.every((word, index) => word === changed[index] || isTypoFor(word, changed[index] ?? ''))
  );
}

function inlineSuggestion({ failure, file, line, column = 1 }: RuleInput): Suggestion[] {
  const [, marks = '', label = ''] = /(\^+) help: (.*)/.exec(failure.text) ?? [];
  const start = offsetOf(file.text, line, column);
  const added = /^add `(.)` here$/.exec(label)?.[1];
  if (added) return [{ label, replacements: [insert(start, added)], sure: true }];
  const meant = /: `(.+)`$/.exec(label)?.[1];
  const range = { start, end: start + marks.length };
  const sure =
    mechanical.test(label) ||
    (label.includes('similar name') && isTypoFor(file.text.slice(range.start, range.end), meant ?? ''));
  return meant === undefined ? [] : [{ label, replacements: [replace(range, meant)], sure }];
}
