import { messageOf, seek, skipWhile, type Format } from '../format';
import { parseExceptionLine } from './chain';
import { readTraceback, tracebackHeader } from './traceback';

const rule = /^(?:={50,}|-{50,})$/;

/** One failing test or subtest of unittest, which Django's runner is built on. */
export const unittestReport: Format = {
  starts: /(?:ERROR|FAIL): \S+ \([\w.]+\)/,
  read(lines, line) {
    const divider = seek(lines, 1, 3, rule);
    // A module that can't be imported is reported with a line of its own before the traceback.
    const start = divider && seek(lines, divider + 1, 3, tracebackHeader);
    const report = start ? readTraceback(lines, start) : undefined;
    if (!report?.failure) return undefined;

    const { failure } = report;
    const test = line.slice(line.indexOf(' ') + 1);
    const end = skipWhile(
      lines,
      report.end,
      (text, index) => !rule.test(text) && !lines.opens(index) && index < report.end + 200,
    );
    if (!rule.test(lines.at(end) ?? '')) return { ...report, failure: { ...failure, test } };
    // The rule below marks where the message ends, so all of an assertion's diff can be kept.
    let at = report.end - 1;
    while (at > 0 && parseExceptionLine(lines.at(at) ?? '')?.type !== failure.type) at--;
    const first = parseExceptionLine(lines.at(at) ?? '')?.message;
    const message = first === undefined ? failure.message : messageOf(lines, first, at, end);
    return { end, failure: { ...failure, message, test } };
  },
};
