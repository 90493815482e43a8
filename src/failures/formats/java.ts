import type { CauseParts } from '../make-failure';
import { collectFrames, messageOf, seek, type Format, type Lines, type PrintedStack } from './format';

const frameLine =
  /^at ([\w.$/@<>-]+)\((?:([\w$-]+\.(?:java|kt|scala|groovy|clj))(?::(\d+))?|Native Method|(?:Unknown Source|SourceFile|D8\$\$SyntheticClass)?(?::\d+)|Unknown Source|<generated>)\)/;
const elision = /^\.\.\. \d+ (?:more|common frames omitted)/;
const header = /^(?:Exception in thread ".*?" )?((?:[a-z]\w*\.)*[A-Z][\w$]*)(?::(?: (.*))?)?$/;
const embeddedHeader = /(?<![\w.])(?:[a-z]\w{0,40}\.){1,12}[A-Z][\w$]{0,80}(?:Exception|Error)(?:: |$)/;
// A frame names only its file, so the package tells whose code it is.
const libraryPackage =
  /^(?:javax?|jdk|sun|com\.sun|jakarta|kotlinx?|scala|groovy|androidx?|dalvik|libcore|junit|reactor|okhttp3|com\.(?:google|fasterxml|zaxxer|mysql|intellij|android)|io\.(?:netty|micrometer|grpc|vertx|quarkus|undertow)|net\.bytebuddy|ch\.qos|worker\.org|org\.(?:junit|opentest4j|testng|assertj|hamcrest|mockito|apache|springframework|gradle|hibernate|eclipse|postgresql|h2|sqlite|slf4j|codehaus|jetbrains|json|yaml))\./;
const testTitle = /^(?:\d+\) (\S+\(\S+\))$|(?:\[ERROR\] )?(\S.*?) +(?:-- )?Time elapsed: .*<<< |(\S+ > .+) FAILED$)/;
const longestMessage = 100;

/** A JVM stack trace, on its own or under a JUnit, Surefire or Gradle test title. It is found by its first frame. */
export const javaStack: Format = {
  starts: new RegExp(frameLine.source.slice(1)),
  read(lines) {
    const stated = findHeader(lines);
    const margin = stated ? lines.indent(stated.at) : lines.indent(0) - 1;
    const { frames, end: framesEnd } = readFrames(lines, 0);
    const { causes, end } = readCauses(lines, framesEnd, margin);
    // Thread.dumpStack() and thread dumps are no failures.
    const isHeadless = (lines.isFirst(0) || lines.isFirst(-1)) && !lines.at(-1)?.includes('Thread.State');
    if (stated ? stated.type === 'java.lang.Exception' && stated.message === 'Stack trace' : !isHeadless)
      return { end };
    if (!stated) return { end, failure: { language: 'java', type: null, message: '', frames, causes } };

    const test = testTitle
      .exec(lines.at(stated.at - 1) ?? '')
      ?.slice(1)
      .find(Boolean);
    const message = messageOf(lines, stated.message, stated.at, 0);
    return {
      start: stated.at - (test ? 1 : 0),
      end,
      failure: { language: 'java', type: stated.type, message, frames, causes, test },
    };
  },
};

function findHeader(lines: Lines): { at: number; type: string; message: string } | undefined {
  for (let at = -1; at >= -longestMessage; at--) {
    const line = lines.at(at)?.replace(/^Caused by: /, '');
    if (line === undefined || line.startsWith('java.lang.Thread.State')) break;
    const [, type, message = ''] = header.exec(line) ?? [];
    if (type && (/\.|\$|Exception$|Error$/.test(type) || line.startsWith('Exception in'))) return { at, type, message };
    const [, embedded, rest = ''] = (at === -1 ? header.exec(line.slice(line.search(embeddedHeader))) : null) ?? [];
    if (embedded?.includes('.')) return { at, type: embedded, message: rest };
  }
  return undefined;
}

function readFrames(lines: Lines, from: number): PrintedStack {
  const isInterruption = (line: string, index: number): boolean =>
    line !== '' &&
    !lines.opens(index) &&
    !/^Caused by|^Suppressed|Exception|Error/.test(line) &&
    !header.test(line) &&
    [frameLine, elision].some((pattern) => pattern.test(lines.at(index + 1) ?? ''));
  return collectFrames(lines, from, (line, index) => {
    const [, method, file, number] = frameLine.exec(line) ?? [];
    const name = method?.slice(method.lastIndexOf('/') + 1);
    if (name && file && number)
      return { file, line: Number(number), function: name, library: libraryPackage.test(name) };
    return method !== undefined || elision.test(line) || isInterruption(line, index);
  });
}

function readCauses(lines: Lines, from: number, margin: number): { causes: CauseParts[]; end: number } {
  const causes: CauseParts[] = [];
  let end = from;
  for (;;) {
    const at = seek(lines, end, 2, /^(?:Caused by|Suppressed): /);
    if (at === undefined) return { causes, end };
    const line = lines.at(at) ?? '';
    const [, type, message = ''] = header.exec(line.slice(line.indexOf(': ') + 2)) ?? [];
    const first = seek(lines, at + 1, longestMessage, /^at \S+\(|^\.\.\. \d+ /) ?? at + 1;
    const stack = readFrames(lines, first);
    end = stack.end;
    // A suppressed exception's own causes are indented with it.
    if (type && line.startsWith('Caused') && lines.indent(at) <= margin) {
      causes.push({ type, message: messageOf(lines, message, at, first), frames: stack.frames });
    }
  }
}
