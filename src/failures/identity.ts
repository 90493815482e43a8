import type { Failure, Frame } from './failure';

const volatileParts: readonly (readonly [RegExp, string])[] = [
  // Only the interpreter's own printer adds these hints: a debugger reports the message without them.
  [/\. (?:Did you mean|Did you forget to import)\b.*/, ''],
  [/\b0x[\da-f]+|(?<=\w@)[\da-f]{5,8}\b/gi, '<address>'],
  [/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b(?=[a-f]{0,63}\d)[\da-f]{12,64}\b/gi, '<id>'],
  [/\b\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?/g, '<time>'],
  [/\b\d\d?:\d\d:\d\d(?:[.,]\d+)?|\b\d{1,12}(?:\.\d{1,12})? ?(?:[mnµ]?s|seconds?)\b/g, '<time>'],
  [/\b(?:localhost|\d{1,3}(?:\.\d{1,3}){3}):\d+/g, '<address>'],
  [/\b(?:pid|process|thread|port|line)[ =:-]{1,2}\d+/gi, '<id>'],
];
// The folders of an absolute path. Spaces count as part of a path only between quotes or parentheses.
const quotedFolders = /(?<=['"(])(?:file:\/\/)?(?:[A-Za-z]:)?[\\/][^'"()]{0,400}[\\/]/g;
const bareFolders = /(?<![^\s=])(?:file:\/\/)?(?:[A-Za-z]:)?[\\/][^\s'"]{0,400}[\\/]/g;
const compared = 500;

/** Equal for repeats of one error, whatever addresses, ids and times they show, and whoever reported them. */
export function fingerprint(failure: Failure): string {
  // A compiler can report the same words twice on one line.
  const column = failure.type === null ? failure.location?.column : undefined;
  return JSON.stringify([...causeParts(failure), column ?? 0, failure.test ?? '']);
}

/** Equal for different tests that fail from one cause. */
export function causeKey(failure: Failure): string {
  return JSON.stringify(causeParts(failure));
}

/** Whether two runs fail the same way, although paths differ and lines have moved. */
export function sameFailure(a: Failure, b: Failure): boolean {
  if (bareType(a) !== bareType(b)) return false;
  const [first, second] = [innermostUserFrame(a), innermostUserFrame(b)];
  if (!first || !second) return first === second && a.test === b.test && messageShape(a) === messageShape(b);
  return baseName(first.file) === baseName(second.file) && sameInFile(a, b, functionName(first), functionName(second));
}

/** For two failures of one kind in one file, given the names of their functions. */
function sameInFile(a: Failure, b: Failure, firstName?: string, secondName?: string): boolean {
  if (firstName && secondName && firstName !== secondName) return false;
  const isNamed = Boolean(firstName && secondName);
  const isAssertion = a.type === null || bareType(a).includes('Assertion');
  if (a.test && b.test && (isAssertion || !isNamed)) return a.test === b.test;
  // Compile errors and panics have no type to tell them apart.
  if (a.type === null || (!isNamed && /^(?:Syntax|Indentation|Tab)Error$/.test(a.type))) {
    return messageShape(a) === messageShape(b);
  }
  return isNamed || firstName === secondName || sameMessage(a, b);
}

/** Whether the messages' first lines are equal once addresses, times and folders are taken out. */
export function sameMessage(a: Pick<Failure, 'message'>, b: Pick<Failure, 'message'>): boolean {
  return steadyMessage(a.message) === steadyMessage(b.message);
}

/** Ctrl+C, as each runtime reports it. */
export function isInterrupt({ language, type, message }: Failure): boolean {
  if (language === 'ruby') return type === 'Interrupt';
  return type === 'KeyboardInterrupt' || message.startsWith('Script execution was interrupted by `SIGINT`');
}

function causeParts(failure: Failure): (string | number)[] {
  const file = failure.location?.file.replaceAll('\\', '/').replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
  return [bareType(failure), messageShape(failure), file ?? '', failure.location?.line ?? 0];
}

/** The type without its module, which debuggers leave out, and with what test runners leave out. */
function bareType({ language, type, message }: Failure): string {
  if (type !== null) return type.slice(type.lastIndexOf('.') + 1);
  if (language === 'python' && message.startsWith('assert ')) return 'AssertionError';
  return language === 'javascript' ? 'Error' : '';
}

function steadyMessage(message: string): string {
  const firstLine = message.slice(0, compared).split('\n', 1)[0] ?? '';
  const withoutFolders = firstLine.replace(quotedFolders, '').replace(bareFolders, '');
  return volatileParts.reduce((text, [pattern, mask]) => text.replace(pattern, mask), withoutFolders).trim();
}

/** Any number may be an id. Digits inside a name stay. */
function messageShape({ message }: Failure): string {
  return steadyMessage(message).replace(/\b\d+/g, '#');
}

function innermostUserFrame(failure: Failure): Frame | undefined {
  return failure.frames.findLast((frame) => !frame.library);
}

/** V8 names a function after its receiver and its alias, which differ between Node versions and debuggers. */
function functionName(frame: Frame): string | undefined {
  const name = frame.function
    ?.replace(/^(?:async|new) | \[as .*/g, '')
    .split('.')
    .at(-1);
  return name === '<anonymous>' ? undefined : name;
}

function baseName(file: string): string {
  return file.slice(Math.max(file.lastIndexOf('/'), file.lastIndexOf('\\')) + 1);
}
