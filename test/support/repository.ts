import { rmSync } from 'node:fs';
import path from 'node:path';
import { git } from '../patch/support';
import { writeFiles } from './folders';

/** Null deletes a file. */
export type Change = Record<string, string | null>;

export function change(root: string, files: Change) {
  for (const [name, text] of Object.entries(files)) {
    if (text === null) rmSync(path.join(root, name));
    else writeFiles(root, { [name]: text });
  }
}

/** Gives the commit's hash. */
export function commit(root: string, subject: string, files: Change) {
  git(root, ['init', '-q', '-b', 'main']);
  change(root, files);
  git(root, ['add', '-A']);
  git(root, ['commit', '-qm', subject]);
  return git(root, ['rev-parse', 'HEAD']).toString().trim();
}

const money = (rounding: string, label: string) => `from decimal import ROUND_HALF_UP, Decimal

CENT = Decimal("0.01")


def to_cents(amount):
    return Decimal(amount).quantize(CENT${rounding})


def currency():
    return "EUR"


def label(amount):
    return ${label}
`;

export const roundingFix = {
  kind: 'replace',
  path: 'money.py',
  search: 'quantize(CENT)',
  replace: 'quantize(CENT, rounding=ROUND_HALF_UP)',
} as const;

/** A rounding mode is lost among harmless hunks, eight commits before HEAD, which adds `check.py`. Gives that commit. */
export function roundingHistory(root: string) {
  commit(root, 'Start', { 'money.py': money(', rounding=ROUND_HALF_UP', 'str(amount)'), 'notes.md': '' });
  commit(root, 'Add notes', { 'notes.md': 'Money.\n' });
  const culprit = commit(root, 'Tidy the money code', { 'money.py': money('', 'f"{amount}"'), 'notes.md': 'Tidy.\n' });
  for (let day = 1; day < 8; day++) commit(root, `Note day ${day}`, { 'notes.md': `Day ${day}.\n` });
  commit(root, 'Check the prices', {
    'check.py': 'from money import to_cents\n\nprice = to_cents("2.665")\nassert str(price) == "2.67", price\n',
  });
  return culprit;
}
