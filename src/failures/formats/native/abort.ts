import type { Format } from '../format';
import { languageOfFile } from './language';

/** An exception that nothing caught, from libstdc++ or libc++. */
export const cppTerminate: Format = {
  starts: /terminate called |libc\+\+abi(?:\.dylib)?: terminating/,
  read(lines, line) {
    const [, apple, appleMessage] = /uncaught exception of type (.+?)(?:: (.*))?$/.exec(line) ?? [];
    const type = /an instance of '(.*)'$/.exec(line)?.[1] ?? apple ?? null;
    const what = /^what\(\): *(.*)/.exec(lines.at(1) ?? '')?.[1];
    const message = what ?? appleMessage ?? (type ? '' : line);
    return {
      end: what === undefined ? 1 : 2,
      failure: { language: 'cpp', type, message },
      unfinished: message === '' && lines.at(1) === undefined,
    };
  },
};

const glibcAssertion = /^[^:]+: (.+?):(\d+): (.*): (Assertion [`'‘].* failed\.)$/;
const bsdAssertion = /^(Assertion failed: .*?), (?:function (\S+), )?file (.+), line (\d+)\.?$/;

/** A failed `assert`. */
export const cAssertion: Format = {
  starts: /Assertion failed: .*, line \d/,
  contains: /: Assertion [`'‘]/,
  read(_lines, line) {
    const bsd = bsdAssertion.exec(line);
    const [, file = '', number, name, message = ''] =
      (bsd ? ['', bsd[3], bsd[4], bsd[2], bsd[1]] : line.endsWith(' failed.') && glibcAssertion.exec(line)) || [];
    const language = languageOfFile(file);
    const frames = [{ file, line: Number(number), function: name }];
    return language && { end: 1, failure: { language, type: null, message, frames } };
  },
};

const crashNotice =
  /^(?:\S+: line \d+: +\d+ |\[\d+\]\S? +\d+ |zsh: )?(segmentation fault|bus error|floating point exception)(?::? \d+)?(?: \(core dumped\)|$| {2})/i;

/** The shell's word for a program that died and printed nothing itself. */
export const shellCrashNotice: Format = {
  contains: /egmentation fault|[Bb]us error|point exception/,
  read(_lines, line) {
    const message = crashNotice.exec(line)?.[1];
    return message ? { end: 1, failure: { language: 'unknown', type: null, message } } : undefined;
  },
};
