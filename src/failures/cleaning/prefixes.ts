import { logLevel } from './log-lines';

const clock = String.raw`\d\d:\d\d:\d\d(?:[.,]\d+)?`;
const isoTime = String.raw`\d\d\d\d-\d\d-\d\dT${clock}(?:Z|[+-]\d\d:?\d\d)?`;
const localTime = String.raw`(?:\d\d\d\d-\d\d-\d\d )?${clock}`;
// The time of a routine log record is left to go with the record, which saves most lines a second look.
const notRoutine = '(?! INFO| DEBUG)';
// The level and tag of Android's logcat.
const logcatTag = String.raw`[VDIWEF]/([\w.$-]+) *(?:\( *\d+\))?:`;
// Vite, ts-loader and Chromium start their own reports with what looks like a label.
const reportLabel = String.raw`[\d:/.]+:[A-Z]+:CONSOLE|tsl\] ERROR|plugin:|vite:|vite\] (?:\(\w+\) )?(?:Internal server|Pre-transform) error`;

// The one group of a pattern, if it has one, is the name of the line's writer.
const afterDigit = anyPrefix(
  // logcat's formats, and Android Studio's.
  String.raw`(?:\d\d\d\d-)?\d\d-\d\d ${clock} +(?:(?:\d+-\d+/\S+ )?${logcatTag}|\d+ +\d+ [VDIWEF] ([\w.$-]+) *:|\d+-\d+ +\S+ +\S+ +[VDIWEF] )`,
  // AWS Lambda's Node runtime.
  String.raw`${isoTime}\s+(?:[\da-f-]{36}|undefined)\s+ERROR(?:\s+(?:Invoke Error|Uncaught Exception|Unhandled Promise Rejection))?\s*(?=\s)`,
  // GitHub Actions and `docker logs -t`, with the extra fields of Kubernetes and GitLab.
  String.raw`${isoTime}(?::| std(?:out|err) [FP]| \d\d[OE]\+?)?${notRoutine}`,
  // pm2, foreman and `ts`.
  String.raw`${localTime}:?${notRoutine}|(\d+\|[\w.-]+) +\|`,
);
const afterBracket = anyPrefix(
  // Jenkins and TeamCity.
  String.raw`\[(?:${isoTime}|${localTime})\]:?`,
  // concurrently and `kubectl logs --prefix`.
  String.raw`\[(?!${logLevel}\]|${reportLabel})([\w./@:-]+)\]`,
);
// Docker BuildKit, and the marks of GitHub Actions and Azure Pipelines.
const afterHash = /^(?:(#\d+) \d+\.\d+(?: |$)|##\[\w+\])/;
const afterLetter = anyPrefix(
  // Docker Compose and foreman.
  String.raw`(?!(?:${logLevel}|stdout|stderr)\b)([A-Za-z][\w.-]+) +\|`,
  // syslog and journalctl up to the program's name; then that name, as on Heroku too.
  String.raw`[A-Z][a-z][a-z] [ \d]\d ${clock} [\w.-]+(?= \S+:(?: |$))|(?!error\[)([\w./-]+\[[\w.-]+\]):`,
  // Turborepo and pnpm.
  String.raw`([@a-z][\w@/.-]*:(?:dev|start|build|test|lint|serve|typecheck)|[\w.-]+/[\w./-]+ (?:dev|start|build|test)):`,
  // Ruby's Logger.
  String.raw`[EF], \[${isoTime} #\d+\] (?:ERROR|FATAL) -- \w*:`,
  logcatTag,
  String.raw`remote:|npm (?:error|ERR!)`,
);
// `gh run view --log`
const withTabs = anyPrefix(String.raw`[^\t]+\t[^\t]+\t${isoTime}`);
const byFirstCharacter = Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/\d/.test(character)) return afterDigit;
  return /[@A-Za-z]/.test(character) ? afterLetter : { '[': afterBracket, '#': afterHash }[character];
});
const deepestNesting = 4;

/**
 * Takes off what containers, process managers and CI systems put before each line of a program's output.
 * `writer` is their labels, outermost first, with spaces between.
 */
export function stripPrefixes(line: string): { writer: string; text: string } {
  let writer = '';
  let text = line;
  for (let depth = 0; depth < deepestNesting; depth++) {
    const match = patternFor(text)?.exec(text);
    if (!match) break;
    for (let group = 1; group < match.length; group++) {
      const name = match[group];
      if (name !== undefined) writer = writer === '' ? name : `${writer} ${name}`;
    }
    text = text.slice(match[0].length);
  }
  return { writer, text };
}

/** Every line of a log comes through here, so its first character narrows the search. */
function patternFor(text: string): RegExp | undefined {
  const code = text === '' ? 0 : text.charCodeAt(0);
  const pattern = code < 128 ? byFirstCharacter[code] : undefined;
  return pattern === afterLetter && text.includes('\t') && withTabs.test(text) ? withTabs : pattern;
}

function anyPrefix(...patterns: string[]): RegExp {
  return new RegExp(`^(?:${patterns.join('|')})(?:[ \\t]|$)`);
}
