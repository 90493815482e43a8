import { skipWhile, type Format } from './format';

const diagnostic = /^((?:\/?[A-Za-z]:)?[^:]+\.java):(?:(\d+): error:|\[(\d+),(\d+)\](?: error:)?) (.*)/;
const detail = /^(?:symbol|location|required|found|reason) *:/;
const summarySection = 'maven-summary';

/** javac's errors, direct or through Maven, which lists them twice. */
export const javacError: Format = {
  starts: /\[ERROR\] (?:Failed to execute goal|-> \[Help)/,
  contains: /\.java:(?:\d+: error: |\[\d)/,
  read(lines, line) {
    if (line.startsWith('[ERROR] Failed')) return { end: 1, section: summarySection };
    if (line.startsWith('[ERROR] ->')) return { end: 1, section: '' };
    const [, file, plainLine, mavenLine, column, text] = diagnostic.exec(line.replace(/^\[ERROR\] /, '')) ?? [];
    if (!file || !text || line.startsWith('[WARN') || line.startsWith('[INFO')) return undefined;

    const source = plainLine && lines.at(2) === '^' ? lines.at(1) : undefined;
    const details: string[] = [];
    const end = skipWhile(lines, source === undefined ? 1 : 3, (next) => {
      const bare = next.replace(/^\[ERROR\] +/, '');
      return detail.test(bare) && details.push(bare.replace(/ *: +/, ': ')) > 0;
    });
    // "cannot find symbol" alone doesn't tell two errors apart.
    const message = details[0]?.startsWith('symbol')
      ? text + details.join('\n').slice('symbol'.length)
      : [text, ...details].join('\n');
    const frames = [{ file, line: Number(plainLine ?? mavenLine), column: Number(column ?? 0), source }];
    return {
      end,
      unfinished: text === 'cannot find symbol' && details.length === 0,
      failure: { language: 'java', type: null, message, frames },
      recap: plainLine ? undefined : lines.section === summarySection,
    };
  },
};
