/** The forms in which people bring output. Each takes clean text, and none may change what is read from it. */

type Form = (text: string) => string;

const eachLine =
  (change: (line: string, index: number) => string): Form =>
  (text) =>
    `${text.replace(/\n$/, '').split('\n').map(change).join('\n')}\n`;

const clock = (index: number) => `09:26:${String(10 + (index % 50))}`;
const isoTime = (index: number) => `2026-03-14T${clock(index)}.${5_897_932 + index}Z`;

export const wrapAt = (width: number) =>
  eachLine((line) => line.match(new RegExp(`.{1,${width}}`, 'g'))?.join('\n') ?? '');

/** Forms that put something before each line. */
export const prefixes: Record<string, Form> = {
  'Docker Compose': eachLine((line) => `web-1  | ${line}`),
  'Docker Compose with times': eachLine((line, index) => `api_1    | ${isoTime(index)} ${line}`),
  BuildKit: eachLine((line, index) => `#12 ${(index / 7).toFixed(3)} ${line}`),
  'GitHub Actions': eachLine((line, index) => `${isoTime(index)} ${line}`),
  'gh run view': eachLine((line, index) => `build (3.12)\tRun tests\t${isoTime(index)} ${line}`),
  Jenkins: eachLine((line, index) => `[${isoTime(index)}] ${line}`),
  Kubernetes: eachLine((line, index) => `${isoTime(index)} stderr F ${line}`),
  journalctl: eachLine((line, index) => `Mar 14 ${clock(index)} host shop[812]: ${line}`),
  Heroku: eachLine((line, index) => `2026-03-14T${clock(index)}.123456+00:00 app[web.1]: ${line}`),
  concurrently: eachLine((line) => `[0] ${line}`),
  Turborepo: eachLine((line) => `@shop/web:test: ${line}`),
  pm2: eachLine((line) => `0|shop  | ${line}`),
};

/** Forms that a terminal adds. */
export const terminalForms: Record<string, Form> = {
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  colours: eachLine((line) => line.replace(/.{1,7}/gu, (piece) => `\x1b[1;31m${piece}\x1b[0m`)),
  'a redrawn spinner': eachLine((line) => `⠋ working\r\x1b[K${line}`),
  'shell markers': (text) => `\x1b]633;C\x07${text}\x1b]633;D;1\x07`,
};

/** Forms that a person adds. */
export const pastedForms: Record<string, Form> = {
  indented: eachLine((line) => `    ${line}`),
  'tabs as spaces': (text) => text.replaceAll('\t', '    '),
  'trailing spaces trimmed': eachLine((line) => line.trimEnd()),
  'a Markdown quote': (text) =>
    `I get this, any idea?\n\n${eachLine((line) => `> ${line}`.trimEnd())(text)}\nThanks.\n`,
  'a quote in a quote': eachLine((line) => `> > ${line}`),
  'a Markdown fence': (text) =>
    `### What happened\n\n\`\`\`text\n${eachLine((line) => line)(text)}\`\`\`\n\nIt worked before.\n`,
  'no final line break': (text) => text.trimEnd(),
};

const logForms: Record<string, Form> = {
  'a JSON field': (text) => `${JSON.stringify({ level: 'error', time: 1, err: { stack: text } })}\n`,
  'a pretty JSON field': (text) => JSON.stringify({ level: 'error', stack: text }, null, 2),
  'a logfmt field': (text) => `level=error msg="job failed" stack=${JSON.stringify(text)}\n`,
  'Docker JSON records': eachLine((line, index) =>
    JSON.stringify({ log: `${line}\n`, stream: 'stderr', time: isoTime(index) }),
  ),
  'other log lines between': eachLine((line, index) =>
    index % 3 === 0 ? `${line}\n2026-03-14 ${clock(index)},101 INFO [http] GET /health 200 2ms` : line,
  ),
  'another service between': eachLine((line) => `api-1  | ${line}\ndb-1   | checkpoint starting: time`),
};

export const forms = { ...prefixes, ...terminalForms, ...pastedForms, ...logForms };
