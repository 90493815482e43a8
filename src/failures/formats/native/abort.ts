import { matchFrame, type Format } from '../format';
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

const glibcAssertion = /^[^:]+: (?<file>.+?):(?<line>\d+): (?<name>.*): (?<message>Assertion [`'‘].* failed\.)$/;
const bsdAssertion =
  /^(?<message>Assertion failed: .*?), (?:function (?<name>\S+), )?file (?<file>.+), line (?<line>\d+)\.?$/;

/** A failed `assert`. */
export const cAssertion: Format = {
  starts: /Assertion failed: .*, line \d/,
  contains: /: Assertion [`'‘]/,
  read(_lines, line) {
    const site = matchFrame(line.endsWith(' failed.') ? glibcAssertion : bsdAssertion, line);
    const language = site && languageOfFile(site.file);
    return site && language && { end: 1, failure: { language, type: null, message: site.message, frames: [site] } };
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
