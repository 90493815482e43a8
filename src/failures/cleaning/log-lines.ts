export const logLevel = '(?:TRACE|DEBUG|INFO|NOTICE|LOG|WARN(?:ING)?|ERROR|SEVERE|CRITICAL|FATAL)';

const stamp = String.raw`(?:\[?\d\d\d\d[-/]\d\d[-/]\d\d[ T]|\[?\d\d:\d\d:\d\d)`;
const loggerName = String.raw`(?: {1,4}\[[^\]]{1,60}\]:?| [\w.]{1,60}(?<!Error|Exception):|:[\w.]{1,60}:(?=\S)| -)?`;
const accessLog =
  /^(?:(?:[\da-f.:]+ - \S+ )?\[\d\d\/\w{3}\/\d{4}[ :]|(?:GET|POST|PUT|PATCH|DELETE|HEAD) \/\S* \d{3}\b)/;
// What a logger writes before its message. An access record has no message.
const logHead = new RegExp(
  String.raw`^(?:(?:${stamp}.{0,70}?\b|\[)?${logLevel}\b[\]:]?${loggerName} ?|\d{4}/\d\d/\d\d \d\d:\d\d:\d\d )|${accessLog.source}[^]*`,
  'y',
);

/** A quick first test of a record's message, which nearly all fail. */
export const mayMatter = /^\W|rror|ption|back|anic|FAIL|:\d/;
const routineHead = /\d\d\d\d-\d\d-\d\d[ T][\d:.,Z]+ (?:INFO|DEBUG) /y;
const failureWords = /rror|ption|back|anic|FAIL|File "|\.\w+:\d/g;

/** The bulk of most logs: an access record, or a timed INFO or DEBUG record with no word of a failure in it. */
export function isRoutineRecord(line: string): boolean {
  if (!startsWithDigit(line)) return false;
  routineHead.lastIndex = 0;
  if (!routineHead.test(line)) return accessLog.test(line);
  failureWords.lastIndex = routineHead.lastIndex;
  return !failureWords.test(line);
}

export function startsWithDigit(line: string): boolean {
  const first = line === '' ? 0 : line.charCodeAt(0);
  return first >= 0x30 && first <= 0x39;
}

/** The length of the time, level and logger name that start a log record; 0 for any other line. */
export function logHeadLength(line: string): number {
  // A sticky test gives the length without building a match.
  logHead.lastIndex = 0;
  return logHead.test(line) ? logHead.lastIndex : 0;
}
