import type { Failure } from '../../failures/failure';
import { readProjectFile } from '../../files/read';
import { pathWithin, type Project } from '../../system/project';
import type { MaskingContext } from './detector';
import { isTestFile } from './file-roles';
import { userCalls } from './sites';
import { comparisonOf, isSentinel } from './syntax/conditions';
import { isAssertion } from './syntax/effects';
import { isImport, isStatement } from './syntax/kinds';
import { readTree, type ShapeTable } from './syntax/tree';
import { isConstant, scalarOf, scalarsIn } from './syntax/values';
import { surplus } from './words';

/** What a patch could copy from the failing run in order to pass it and nothing else. */
export interface FailingCase {
  /** The text of the test files that failed. Empty when none was found. */
  readonly testText: string;
  /** The strings and numbers in those files and in the failures' own text. */
  readonly values: ReadonlySet<string>;
  /** The values that the assertions of those files compare with. */
  readonly expected: ReadonlySet<string>;
  /** The values that one statement of those files both passes in and expects back. */
  readonly echoed: ReadonlySet<string>;
}

const filesRead = 8;

async function readPrinted(project: Project, printed: string): Promise<string | undefined> {
  const within = printed.startsWith(project.root) ? pathWithin(project.root, printed) : undefined;
  const segments = (within ?? printed).split(/[\\/]/).filter((segment) => !/^(\.{0,2}|\w:)$/.test(segment));
  for (let from = 0; from < segments.length; from++) {
    const text = await readProjectFile(project, segments.slice(from).join('/'));
    if (text !== undefined) return text;
  }
  return undefined;
}

function valuesInText(text: string): string[] {
  const matches = text
    .slice(0, 50_000)
    .matchAll(/'([^'\n]{1,200})'|"([^"\n]{1,200})"|(?<![\w.:/])(-?\d+(?:\.\d+)?)\b/g);
  return [...matches].map(([, single, double, number]) => single ?? double ?? String(Number(number)));
}

export async function readFailingCase(
  project: Project,
  failures: readonly Failure[],
  shapes: ShapeTable,
): Promise<FailingCase> {
  const frames = failures.flatMap(userCalls).map(({ frame }) => frame);
  const printed = [
    ...frames.map((frame) => frame.file),
    ...failures.map((failure) => failure.test?.split(/::| > /)[0] ?? ''),
  ];
  const values = [...failures.map((failure) => failure.message), ...frames.map((frame) => frame.source ?? '')].flatMap(
    valuesInText,
  );
  const expected: string[] = [];
  const echoed: string[] = [];
  let testText = '';
  const tests = printed.filter((file) => isTestFile(pathWithin(project.root, file) ?? file));
  for (const file of [...new Set(tests)].slice(0, filesRead)) {
    const text = await readPrinted(project, file);
    if (text === undefined) continue;
    testText += text;
    const nodes = (await readTree(file, text, shapes))?.root.walk(isImport);
    for (const value of nodes?.map(scalarOf) ?? valuesInText(text)) if (value !== undefined) values.push(value);
    for (const assertion of nodes?.filter(isStatement).filter(isAssertion) ?? []) {
      const operands = [
        ...assertion.arguments,
        ...assertion.children.flatMap((part) => (comparisonOf(part) ? part.children : [])),
      ];
      expected.push(...operands.filter(isConstant).flatMap(scalarsIn));
      echoed.push(...surplus(scalarsIn(assertion), [...new Set(scalarsIn(assertion))], (value) => value));
    }
  }
  return { testText, values: new Set(values), expected: new Set(expected), echoed: new Set(echoed) };
}

export function isOrdinary(value: string): boolean {
  return (
    isSentinel(value) ||
    /^(-?1|0|2|true|false|yes|no|on|off|string|number|object|boolean|function|__main__|\W)$/i.test(value)
  );
}

/** Whether a value belongs to the failing case. When the test could not be read, any particular value might. */
export function isFromCase(context: MaskingContext, value: string): boolean {
  const { values, testText } = context.failingCase;
  if (isOrdinary(value)) return false;
  if (values.has(value) || (context.covered && testText === '')) return true;
  const parts = value.split(/[^\w.]+/).filter(Boolean);
  return value.length > 3 && /\W/.test(value) && /\w/.test(value) && parts.every((part) => values.has(part));
}
