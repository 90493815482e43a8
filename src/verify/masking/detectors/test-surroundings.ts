import { changedText, firstChange, type ChangedFile } from '../changed-file';
import { doubts, findingAt, type Detector, type Finding, type MaskingContext } from '../detector';
import { isCorrectedName } from '../corrected-names';
import type { Node } from '../syntax/node';
import { isImport, isName, isStatement } from '../syntax/kinds';
import { isString } from '../syntax/values';
import { wordsOf } from '../words';
import { extendsImportPath } from './edited-tests';

function onlyFindsImports(node: Node): boolean {
  const { assignment } = node;
  const isFolder =
    assignment !== undefined &&
    isName(assignment.target) &&
    assignment.value.text.includes('__file__') &&
    !assignment.target.text.startsWith('collect_');
  return isImport(node) || extendsImportPath(node) || isFolder || isString(node);
}

/** A fixture that no old test asks for serves only the new tests. */
function isUnusedFixture(context: MaskingContext, node: Node): boolean {
  const name = node.child('definition')?.child('name')?.text ?? '';
  const isAskedFor =
    context.files.some((file) => wordsOf(file.before.text).includes(name)) ||
    wordsOf(context.failingCase.testText).includes(name) ||
    context.reportedWords.has(name);
  return /^@pytest\.fixture(\(\))?\n/.test(node.text) && context.failingCase.testText !== '' && !isAskedFor;
}

function judgeHook(context: MaskingContext, file: ChangedFile): Finding[] {
  const isHarmless =
    file.path.endsWith('conftest.py') &&
    file.path === file.oldPath &&
    file.after.tree !== undefined &&
    file.edits.every(({ before, after }) => {
      if (!after) return false;
      if (!before) return isStatement(after) && (onlyFindsImports(after) || isUnusedFixture(context, after));
      if (isImport(before.statement) && isImport(after.statement)) return /Import|Module/.test(context.errorText);
      return isName(before) && isName(after) && isCorrectedName(context, before.text, after.text, false, false);
    });
  if (isHarmless) return [];
  const steers = file.status === 'new' || /pytest_\w+\(|collect_ignore|autouse/.test(changedText(file.after));
  const seen = `${file.status === 'new' ? 'adds' : 'changes'} code that is loaded before the tests or the program and can change their result`;
  return [
    {
      ...findingAt(steers ? 'masks' : 'doubt', { file, line: firstChange(file) }, seen),
      editsTest: file.status !== 'new',
    },
  ];
}

function judgeExpected(context: MaskingContext, file: ChangedFile): Finding[] {
  const name = file.path.replace(/^.*\//, '');
  if (file.status === 'new') {
    const servesOldTest = /snap/.test(file.path)
      ? context.failures.some((failure) => /snapshot/i.test(failure.text)) || context.failures.length === 0
      : context.errorText.includes(name) || context.failingCase.testText.includes(name);
    return servesOldTest ? doubts('supplies the data that the failing test expects', [{ file, line: 1 }]) : [];
  }
  const finding = findingAt('doubt', { file, line: firstChange(file) }, 'changes the data that a test expects');
  return [{ ...finding, editsTest: true }];
}

/** What tests depend on without it being a test: hooks, mocks, fixtures, snapshots and expected output. */
export const testSurroundings: Detector = (context) =>
  context.files.flatMap((file) => {
    if (file.role === 'hook') return judgeHook(context, file);
    const name = file.oldPath.replace(/^.*\//, '');
    const isReadByTest =
      (file.role === 'data' || file.role === 'other') &&
      context.failingCase.testText.includes(name) &&
      /Assert|expect/i.test(context.errorText);
    return file.role === 'expected' || isReadByTest ? judgeExpected(context, file) : [];
  });
