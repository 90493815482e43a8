// `password = swordfish` is a secret in a config file or a log, and a variable in code. Only its surroundings tell.

// Looking no further than this keeps the scan linear.
const reach = 1500;
const mostLines = 25;
const longestPrefix = 200;
// In quoted output a line ends with an escape.
const lineBreak = /\r?\n|(?:\\r)?\\n/;

// The first column may be a diff's.
const section = /^(?:[ +-]|.*["'])?\[[A-Za-z][\w .:-]*\]\s*$/;
const blankOrComment = /^[ +-]?\s*(?:[#;].*)?$/;
const setting = /^[ +-]?\s*[\w.-]+ *[=:]/;
const dashedName = /^[ +-]?\s*[\w.]+-[\w.-]+ *=/;
const bareAddress =
  /^[ +-]?\s*[\w.-]+ *= *(?:[a-z:+]{2,30}:\/\/|\d+(?:\.\d+){3}|localhost(?::\d+)?\s*$|\/(?:etc|home|opt|run|srv|tmp|usr|var)\/)/;
const searchHit = /\.(?:ini|cfg|conf|cnf|properties)[:-](?:\d+[:-])?\s*[\w.]*$/;
const logOpening =
  /^\W{0,2}(?:\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d|(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|CRITICAL)(?:[:\]]| +[\w[])|[\w.]*(?:Error|Exception): )/;

function prefixOf(text: string, index: number): string {
  const lines = text.slice(Math.max(0, index - longestPrefix), index).split(lineBreak);
  return lines.at(-1) ?? '';
}

/** The lines that belong with a setting, up to the first that no config file would hold. */
function blockOf(lines: readonly string[]): { lines: readonly string[]; border: string } {
  const end = lines.findIndex((line) => !setting.test(line) && !blankOrComment.test(line));
  return { lines: end < 0 ? lines : lines.slice(0, end), border: lines[end] ?? '' };
}

/** Whether the name at `index` opens a line of an INI, .conf or .properties file. */
export function isInConfig(text: string, index: number): boolean {
  const prefix = prefixOf(text, index);
  if (searchHit.test(prefix)) return true;
  if (!/^[ +-]?\s*[\w.]*$/.test(prefix)) return false;
  const start = index - prefix.length;
  const before = text.slice(Math.max(0, start - reach), start).split(lineBreak);
  const above = blockOf(before.slice(-mostLines).reverse());
  const below = blockOf(text.slice(start, start + reach).split(lineBreak, mostLines));
  const cannotBeCode = (line: string): boolean => dashedName.test(line) || bareAddress.test(line);
  return section.test(above.border) || above.lines.some(cannotBeCode) || below.lines.some(cannotBeCode);
}

/** Whether the name at `index` is part of a log entry or an error's message. Indented source in a log is not. */
export function isInMessage(text: string, index: number): boolean {
  const prefix = prefixOf(text, index);
  return logOpening.test(prefix) && !/\s{4}(?:\w+ )?[\w.]*$/.test(prefix);
}
