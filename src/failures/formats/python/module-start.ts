import type { Format } from '../format';

const report = /: Error while finding module specification for '[\w.]+' \(ImportError: (.+)\)$/;

/** `python -m shop` prints one line and no traceback when an import from the package `shop` itself fails. */
export const moduleStart: Format = {
  contains: /: Error while finding module specification for '/,
  read(_lines, line) {
    const message = report.exec(line)?.[1];
    return message ? { end: 1, failure: { language: 'python', type: 'ImportError', message } } : undefined;
  },
};
