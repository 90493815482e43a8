import type { Language } from '../failure';
import { messageOf, skipWhile, type Format, type Lines } from './format';

const diagnostic =
  /^(?:\d+>)?(?:((?:[A-Za-z]:)?[^:]+?)(?:\((\d+)(?:,(\d+))?[,\d]*\) ?: |:(\d+):(\d+) - )|\S+ : )?(?:fatal )?error (TS|CS|C)\d+: (.*)/;
const languageByCode: Readonly<Record<string, Language>> = { TS: 'javascript', CS: 'csharp', C: 'cpp' };
const summarySection = 'msbuild-summary';

/** The diagnostics of Microsoft's compilers: tsc, plain and pretty, the C# compiler and MSVC. */
export const microsoftDiagnostic: Format = {
  starts: /Build FAILED\.$|\d+ Error\(s\)$/,
  contains: /error (?:TS|CS|C)\d{4,5}: /,
  read(lines, line) {
    // MSBuild lists every error again at the end.
    if (line === 'Build FAILED.') return { end: 1, section: summarySection };
    if (line.endsWith(' Error(s)')) return { end: 1, section: '' };
    const [, file, plainLine, plainColumn, prettyLine, prettyColumn, tool = '', text] = diagnostic.exec(line) ?? [];
    if (text === undefined) return undefined;

    const isDetail = (_: string, index: number): boolean =>
      lines.indent(index) > lines.indent(0) && !lines.opens(index);
    const messageEnd =
      tool === 'TS' ? skipWhile(lines, 1, (detail, index) => detail !== '' && isDetail(detail, index)) : 1;
    const message = messageOf(lines, text.replace(/ \[[^[]*proj(?:::[^[]*)?\]$/, ''), 0, messageEnd);
    const number = Number(plainLine ?? prettyLine);
    const source = prettyLine ? excerpt(lines, messageEnd + 1, number) : undefined;
    const frames = file ? [{ file, line: number, column: Number(plainColumn ?? prettyColumn ?? 0), source }] : [];
    return {
      end: source === undefined ? messageEnd : messageEnd + 3,
      failure: { language: languageByCode[tool] ?? 'unknown', type: null, message, frames },
      recap: tool === 'TS' ? undefined : lines.section === summarySection,
    };
  },
};

function excerpt(lines: Lines, at: number, number: number): string | undefined {
  const line = lines.at(at);
  return line?.startsWith(`${number} `) ? line.slice(`${number} `.length).trim() : undefined;
}
