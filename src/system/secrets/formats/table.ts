import { insideQuotes, type Reading } from './setting';

/** The cells of a CSV or TSV file, each under its column's name. */
export function readTable(text: string): Reading {
  const reading: Reading = { settings: [], names: [] };
  const delimiter = /^.*?([,;\t])/.exec(text)?.[1] ?? ',';
  const cell = new RegExp(String.raw` *("[^"]*(?:""[^"]*)*"|[^${delimiter}\r\n]*)(${delimiter}|[\r\n]*)`, 'dg');
  const columns: string[] = [];
  let [row, column] = [0, 0];
  for (const { 2: ending, indices } of text.matchAll(cell)) {
    const range = insideQuotes(text, ...(indices?.[1] ?? [0, 0]));
    const value = text.slice(range.start, range.end).replaceAll('""', '"');
    if (row === 0) columns.push(value);
    else reading.settings.push({ keys: [columns[column] ?? ''], value, ...range, group: row });
    [row, column] = ending === delimiter ? [row, column + 1] : [row + 1, 0];
  }
  return reading;
}
