import { logLevel } from './log-lines';

const clock = String.raw`\d\d:\d\d:\d\d(?:[.,]\d{1,9})?`;
const isoTime = String.raw`\d{4}-\d\d-\d\dT${clock}(?:Z|[+-]\d\d:?\d\d)?`;

/** Prefixes that say when a line was written. */
const stamps = [
  // GitHub Actions, `docker logs -t`; then the extra fields of Kubernetes and GitLab.
  String.raw`${isoTime}(?: std(?:out|err) [FP]| \d\d[OE]\+?)?`,
  // Jenkins, TeamCity, pm2, `ts`.
  String.raw`\[(?:${isoTime}|(?:\d{4}-\d\d-\d\d )?${clock})\]:?|(?:\d{4}-\d\d-\d\d )?${clock}:?|${isoTime}:`,
  // syslog and journalctl, up to the program's name.
  String.raw`[A-Z][a-z]{2} [ \d]\d ${clock} [\w.-]{1,64}(?= \S{1,64}: )`,
  // `gh run view --log`
  String.raw`[^\t\s][^\t]{0,80}\t[^\t]{1,80}\t${isoTime}`,
  String.raw`remote:|npm (?:error|ERR!)`,
];

/** Prefixes that say who wrote a line. The one group of each is the writer's name. */
const labels = [
  // Docker Compose, foreman and pm2.
  String.raw`((?:\d{1,3}\|)?(?!(?:${logLevel}|stdout|stderr)\b)[A-Za-z][\w.-]{1,63}) {1,40}\|`,
  // concurrently and `kubectl logs --prefix`.
  String.raw`\[(?!${logLevel}\])([\w./@:-]{1,100})\]`,
  // Docker BuildKit.
  String.raw`(#\d{1,4}) \d{1,6}\.\d{1,3}`,
  // syslog and Heroku.
  String.raw`(?!error\[)([\w./-]{1,64}\[[\w.-]{1,32}\]):`,
  // Turborepo and pnpm.
  String.raw`([@a-z][\w@/.-]{0,63}:(?:dev|start|build|test|lint|serve|typecheck)|[\w.-]{1,32}/[\w./-]{1,64} (?:dev|start|build|test)):`,
];

const prefix = new RegExp(`^(?:(?:${[...stamps, ...labels].join('|')})(?: |$)|##\\[\\w+\\])`);
const deepestNesting = 4;

/** Takes off what containers, process managers and CI systems put before each line of a program's output. */
export function stripPrefixes(line: string): { writer: string; text: string } {
  let writer = '';
  let text = line;
  for (let depth = 0; depth < deepestNesting; depth++) {
    const match = prefix.exec(text);
    if (!match) break;
    for (let group = 1; group < match.length; group++) writer += match[group] ?? '';
    text = text.slice(match[0].length);
  }
  return { writer, text };
}
