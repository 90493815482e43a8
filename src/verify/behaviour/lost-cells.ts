import { textOf } from '../suites/suite';
import type { Doubt, Evidence } from './evidence';
import { showValue } from './show';
import { isPython, kindOf, partsOf, within, type Value } from './values';

const most = { files: 5, rows: 200 };
const separators = [',', ';', '\t', '|', '=', ':', ' '];
const isText = (value: Value | undefined): value is string => typeof value === 'string';

/** Rows of one kind: the lines of a text or a file, the texts of a list, or one argument over all the calls of a function. */
async function tablesOf({ candidate: { runner, after }, pairs, scope }: Evidence): Promise<string[][]> {
  const real = pairs.filter(({ isMadeUp }) => !isMadeUp).map(({ call }) => call);
  const code = scope.outlines.map(({ text }) => text).join('\n');
  const files = runner.copy.files.filter(
    (file) =>
      /\.(csv|tsv|txt|log|ini|cfg|conf|env|dat)$/.test(file) &&
      (after.read.has(file) || code.includes(file.replace(/.*\//, ''))),
  );
  const values = real.flatMap(({ args }) => args.flatMap(within));
  const texts = [
    ...(await Promise.all(files.slice(0, most.files).map((file) => textOf(runner, file)))),
    ...values.filter(isText),
  ];
  const byArgument = [...scope.targets.values()].flatMap(({ id, parameters }) =>
    parameters.map((_, index) => real.flatMap((call) => (call.id === id ? [call.args[index]] : []))),
  );
  const lists = values.filter((value) => kindOf(value) === 'a list').map(partsOf);
  return [...texts.map((text) => text.split(/\r?\n/)), ...[...lists, ...byArgument].map((rows) => rows.filter(isText))]
    .filter((rows) => rows.length > 1)
    .map((rows) => rows.slice(0, most.rows));
}

/** A row with more cells than the others, whose last cell is in no result though theirs are. */
export async function findLostCells(evidence: Evidence): Promise<Doubt[]> {
  const { candidate, pairs, scope, isTested } = evidence;
  if (isTested) return [];
  const results = pairs.filter(({ isMadeUp, call }) => !isMadeUp && scope.changed.has(call.id));
  const shown = [
    candidate.after.output,
    ...results.map(({ call, after }) => showValue(after.result, isPython(call.id), true)),
  ];
  const plain = (text: string): string[] =>
    (text.toLowerCase().match(/\d+(\.\d+)?|\p{L}+/gu) ?? []).map((word) =>
      /^\d/.test(word) ? String(Number(word)) : word,
    );
  const words = new Set(shown.flatMap(plain));
  const digits = shown.join(' ').replace(/[^\d ]/g, '');
  const isShown = (cell = ''): boolean => plain(cell).length > 0 && plain(cell).every((word) => words.has(word));
  // A comment is meant to be dropped, and the digits after a thousands separator are part of a longer number.
  const isKept = (cells: string[]): boolean =>
    isShown(cells.at(-1)) ||
    plain(cells.at(-1) ?? '').length === 0 ||
    /#|\/\/ /.test(cells.join(' ')) ||
    (/^\d+$/.test(
      cells
        .slice(-2)
        .join('')
        .replace(/[^\p{L}\d]/gu, ''),
    ) &&
      digits.includes(cells.slice(-2).join('').replace(/\D/g, '').replace(/0+$/, '')));
  for (const rows of await tablesOf(evidence)) {
    for (const separator of separators) {
      const table = rows.map((row) => row.trim().split(separator)).filter((cells) => cells.length > 1);
      const width = Math.min(...table.map(({ length }) => length));
      const isRead = table.some((cells) => cells.length === width && isShown(cells.at(-1)));
      const cut = isRead && table.find((cells) => cells.length > width && isShown(cells[0]) && !isKept(cells));
      if (!cut) continue;
      const row = showValue(cut.join(separator), false);
      return [
        {
          check: 'not-masked',
          detail: `Patched, the end of the row ${row} is thrown away: it is in no result, though that of shorter rows is.`,
        },
      ];
    }
  }
  return [];
}
