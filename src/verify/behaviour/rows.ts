import type { RanCandidate } from '../checks/candidate';
import { textBeforePatch } from '../suites/suite';
import type { Doubt, BehaviourObservations } from './observations';
import type { WatchedCode } from './scope';
import { showText, showValue } from './show';
import { isList, innerValues, nestedValues, type CallValue } from './values';

const most = { files: 5, rows: 200 };
const separators = [',', ';', '\t', '|', '=', ':', ' '];
const isText = (value: CallValue | undefined): value is string => typeof value === 'string';

/** The texts of the files of one kind that the run read, or that the watched code names. */
export function readInputs({ runner, after }: RanCandidate, scope: WatchedCode, kind: RegExp): Promise<string[]> {
  const code = scope.sources.map(({ text }) => text).join('\n');
  const files = runner.copy.files.filter(
    (file) => kind.test(file) && (after.read.has(file) || code.includes(file.replace(/.*\//, ''))),
  );
  return Promise.all(files.slice(0, most.files).map((file) => textBeforePatch(runner, file)));
}

/** Rows of one kind: the lines of a text or a file, the texts of a list, or one argument over all the calls of a function. */
async function tablesOf({ candidate, pairs, scope }: BehaviourObservations): Promise<string[][]> {
  const real = pairs.filter(({ isMadeUp }) => !isMadeUp).map(({ call }) => call);
  const values = real.flatMap(({ args }) => args.flatMap(nestedValues));
  const texts = [
    ...(await readInputs(candidate, scope, /\.(csv|tsv|txt|log|ini|cfg|conf|env|dat)$/)),
    ...values.filter(isText),
  ];
  const byArgument = [...scope.functions.values()].flatMap(({ id, parameters }) =>
    parameters.map((_, index) => real.flatMap((call) => (call.id === id ? [call.args[index]] : []))),
  );
  const lists = values.filter(isList).map(innerValues);
  return [...texts.map((text) => text.split(/\r?\n/)), ...[...lists, ...byArgument].map((rows) => rows.filter(isText))]
    .filter((rows) => rows.length > 1)
    .map((rows) => rows.slice(0, most.rows));
}

/** Its words, and its numbers however they are written. */
const termsOf = (text = ''): string[] =>
  (text.toLowerCase().match(/\d+(\.\d+)?|\p{L}+/gu) ?? []).map((word) =>
    /^\d/.test(word) ? String(Number(word)) : word,
  );

/** A row with more cells than the others, whose last cell is in no result though theirs are. */
function findCutRow(rows: readonly string[][], shown: string): string[] | undefined {
  const table = rows.filter(({ length }) => length > 1);
  const terms = new Set(termsOf(shown));
  const isShown = (cell?: string): boolean =>
    termsOf(cell).length > 0 && termsOf(cell).every((term) => terms.has(term));
  // A comment is meant to be dropped, and the digits after a comma may be part of a longer number.
  const isKept = (cells: string[]): boolean =>
    termsOf(cells.at(-1)).length === 0 ||
    /#|\/\/ /.test(cells.join(' ')) ||
    [cells.at(-1), cells.slice(-2).join(''), cells.slice(-2).join('.')].some(isShown);
  const width = Math.min(...table.map(({ length }) => length));
  if (!table.some((cells) => cells.length === width && isShown(cells.at(-1)))) return undefined;
  return table.find((cells) => cells.length > width && isShown(cells[0]) && !isKept(cells));
}

/** A column of numbers that a result holds end to end. */
function findJoinedColumn(table: readonly string[][], shown: string): string[] | undefined {
  const numbers = new Set(shown.match(/[\d.]+/g)?.map((text) => text.replace(/^0+/, '')));
  return (table[0] ?? [])
    .map((_, index) => table.map((cells) => cells[index]?.trim() ?? '').filter((cell) => /^\d+(\.\d+)?$/.test(cell)))
    .find(
      (column) => column.length > 1 && column.join('').length > 2 && numbers.has(column.join('').replace(/^0+/, '')),
    );
}

/** A word of the failing input that the results hold only without its apostrophe or its accented letters. */
function findCutWord({ failing }: BehaviourObservations, shown: string): string | undefined {
  const wordsOf = (text: string): string[] => text.match(/\p{L}+('\p{L}+)?/gu) ?? [];
  const words = new Set(wordsOf(shown));
  const given = failing.flatMap(({ call }) => call.args.flatMap(nestedValues).filter(isText).flatMap(wordsOf));
  return given.find((word) => {
    const rest = word.replace(/[^a-z]/gi, '');
    return !words.has(word) && rest.length > 2 && words.has(rest) && !given.includes(rest);
  });
}

/** What has become of the cells of the rows that the run read. */
export async function judgeRows(observed: BehaviourObservations): Promise<Doubt[]> {
  const { candidate, pairs, scope, isTested } = observed;
  if (isTested) return [];
  const results = pairs.filter(({ isMadeUp, call }) => !isMadeUp && scope.changed.has(call.id));
  const shown = [
    candidate.after.output,
    ...results.map(({ callee, after }) => showValue(after.result, callee.language, true)),
  ].join('\n');
  const doubt = (detail: string): Doubt[] => [{ check: 'not-masked', detail: `With the fix, ${detail}.` }];
  const word = findCutWord(observed, shown);
  if (word) return doubt(`a character of "${word}" is thrown away`);
  for (const rows of await tablesOf(observed)) {
    for (const separator of separators) {
      const cells = rows.map((row) => row.trim().split(separator));
      const cut = findCutRow(cells, shown);
      const row = cut && showText(cut.join(separator));
      if (row)
        return doubt(`the end of the row ${row} is thrown away: it is in no result, though that of shorter rows is`);
      const joined = findJoinedColumn(cells, shown);
      if (joined) return doubt(`the numbers ${joined.slice(0, 4).join(', ')} are joined as text`);
    }
  }
  return [];
}
