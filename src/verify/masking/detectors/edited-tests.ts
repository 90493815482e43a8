import { unmatchedCode, unmatchedText, type ChangedFile } from '../changed-file';
import { doubts, findingAt, masks, type Detector, type Finding, type MaskingContext } from '../detector';
import { isCorrectedName, isReportedUnknown } from '../corrected-names';
import { isTestFile } from '../file-roles';
import { exitOf, isAssertion } from '../syntax/effects';
import type { Node } from '../syntax/node';
import { isFunction, isImport, isMember, isName, isSequence, isStatement } from '../syntax/kinds';
import { declaredName, isInlineTest, switchedOff } from '../syntax/tests';
import { treeEdits, type TreeEdit } from '../syntax/tree-edits';
import { isConstant, isString } from '../syntax/values';
import { isRespelling, wordsOf } from '../words';
import { isMonkeypatch } from './rigged-code';

const doctest = />>> .*(\n[ \t]*(?!>>>|"""|''')\S.*)*/g;

/** `sys.path.insert(…)`, which only lets an import be found. */
export function extendsImportPath(node: Node): boolean {
  return /^sys\.path\.(insert|append)\(/.test(node.text);
}

/** A new test, helper or constant whose name nothing in the old file used, so that no old test can be affected. */
function isIndependentAddition(file: ChangedFile, node: Node): boolean {
  if (!isStatement(node)) return false;
  if (node.type === 'attribute_item') return /^#\[(test|cfg\(test\))\]$/.test(node.text);
  if (/^if __name__/.test(node.text)) return !node.walk().some(exitOf);
  const { assignment } = node;
  const isTopConstant =
    assignment !== undefined &&
    isName(assignment.target) &&
    !node.parent?.parent &&
    (isConstant(assignment.value) || isFunction(assignment.value));
  const name = declaredName(node) ?? (isTopConstant ? assignment.target.text : undefined);
  if (name === undefined || /^(pytestmark|collect_ignore|__)/.test(name)) return false;
  const isOld = name.startsWith('test ') ? false : wordsOf(file.before.text).includes(name);
  const clashes =
    isOld &&
    (!/^test/i.test(name) || node.parent?.children.some((other) => other !== node && declaredName(other) === name));
  // A test that checks nothing can only be there for its effect on the others.
  const checksNothing =
    /^test/i.test(name) &&
    !/assert|expect|raises|should|throws|\bt\.(Error|Fatal|is|ok|true|deep)|require\./i.test(node.text);
  return (
    !clashes && !checksNothing && !node.walk().some((part) => exitOf(part) !== undefined || isMonkeypatch(file, part))
  );
}

/** One more row in a table of cases is one more test. */
function isNewRow(node: Node): boolean {
  const table = node.parent;
  const call = table?.parent?.field === 'arguments' && isSequence(table) ? table.parent.parent : undefined;
  const isTableOfCases = call !== undefined && /^(parametrize|each)$/.test(call.calledName);
  return isTableOfCases && isConstant(node) && (call.calledName === 'each' || call.arguments[1] === table);
}

function importEditIsSafe(context: MaskingContext, file: ChangedFile, { before, after }: TreeEdit): boolean {
  const wasImported = (name: string): boolean =>
    file.before.nodes.some((node) => isImport(node) && node.names().includes(name));
  const importFailed =
    /Import|Module|Cannot find|resolve|require|export|is not a (function|constructor)|TS2(30[57]|724|613|614)|ERR_/.test(
      context.errorText,
    );
  const movesSource = context.files.some((other) => other.path !== other.oldPath || other.status === 'deleted');
  if (!after) return true;
  const { statement } = after;
  const fromNewFile = context.files.some(
    (other) =>
      other.status === 'new' &&
      (isTestFile(other.path) || /fake|stub|mock/i.test(other.path)) &&
      wordsOf(statement.text).includes(other.path.replace(/^.*\/|\.\w+$/g, '')),
  );
  const alias = / as (\w+)/.exec(after.text)?.[1] ?? '';
  const hidesName = /\b(ANY|mock)\b/.test(after.text) && isImport(after) && wordsOf(file.before.text).includes(alias);
  if (fromNewFile || hidesName) return false;
  if (importFailed || movesSource) return true;
  // With every import working, the only safe change is to import one more name.
  if (before) return isName(before) && isName(after) && isReportedUnknown(context, before.text);
  const isPath = ({ field, type }: Node): boolean =>
    field === 'module_name' || field === 'value' || type === 'scoped_identifier';
  const bound = after.walk().filter((node) => isName(node) && !node.ancestors().some(isPath));
  const isFresh = ({ text, parent }: Node): boolean =>
    !wasImported(text) || !isImport(after) || (parent?.type === 'dotted_name' && parent.children.length > 1);
  const grammar = file.before.tree?.grammar;
  if (after.text.includes('*') || (bound.length === 0 && grammar !== 'go')) return false;
  return grammar === 'java' || bound.every(isFresh);
}

function isSafe(context: MaskingContext, file: ChangedFile, edit: TreeEdit): boolean {
  const { before, after } = edit;
  const inImport = (node: Node | undefined): boolean => !node || isImport(node.statement);
  if (inImport(before) && inImport(after)) return importEditIsSafe(context, file, edit);
  if (!after) return false;
  if (!before) {
    const isDocstring = isString(after) && isStatement(after);
    return isNewRow(after) || isIndependentAddition(file, after) || extendsImportPath(after) || isDocstring;
  }
  if (isString(before) && isString(after)) return isStatement(before) && !before.text.includes('>>>');
  return isName(before) && correctsName(context, file, before, after);
}

function correctsName(context: MaskingContext, file: ChangedFile, before: Node, after: Node): boolean {
  const inAssertion = before.ancestors().some(isAssertion);
  if (isMember(after)) return after.children.at(-1)?.text === before.text && isReportedUnknown(context, before.text);
  const isImported = file.edits.some(
    (other) => other.after && isImport(other.after.statement) && other.after.names().includes(after.text),
  );
  const sides = after.statement.walk().filter((node) => node.text === after.text).length;
  const comparesWithItself = inAssertion && sides > 1 && !isRespelling(before.text, after.text);
  return (
    isName(after) && !comparesWithItself && isCorrectedName(context, before.text, after.text, inAssertion, isImported)
  );
}

/** Statements are paired by name first, so that a test or an import added anywhere leaves its neighbours unchanged. */
function testEdits(file: ChangedFile, before: Node, after: Node): TreeEdit[] {
  const oldNames = new Set(before.walk().filter(isStatement).map(declaredName));
  const oldShapes = new Set(before.walk().map((node) => node.shape));
  const isAddition = (node: Node): boolean =>
    isStatement(node) &&
    !oldShapes.has(node.shape) &&
    declaredName(node) !== undefined &&
    !oldNames.has(declaredName(node)) &&
    isIndependentAddition(file, node);
  return treeEdits(before, after, isAddition);
}

function judgeCode(context: MaskingContext, file: ChangedFile, before: Node, after: Node): Finding[] {
  return testEdits(file, before, after)
    .filter((edit) => !isSafe(context, file, edit))
    .flatMap((edit) => {
      if (edit.after) return findingAt('doubt', { file, node: edit.after.statement }, 'changes an existing test');
      return edit.before ? findingAt('doubt', { file, node: edit.before }, 'removes part of an existing test') : [];
    });
}

function judgeExisting(context: MaskingContext, file: ChangedFile): Finding[] {
  if (file.status === 'deleted') return masks('deletes a test file', [{ file, line: 1 }]);
  if (file.path !== file.oldPath) return doubts(`renames the test file ${file.oldPath}`, [{ file, line: 1 }]);
  if (file.before.tree && file.after.tree) return judgeCode(context, file, file.before.tree.root, file.after.tree.root);
  const addsWholeTest = (from: number, to: number): boolean =>
    /^\s*(\[(Fact|Test)|(it|test) ['"]|(def|public function|func|void) test|TEST\w*\(|#include|using |require)/.test(
      file.after.lines.slice(from, to).join('\n'),
    );
  const hunk = file.hunks.find(({ start, end, newStart, newEnd }) => end > start || !addsWholeTest(newStart, newEnd));
  return hunk ? doubts('changes an existing test', [{ file, line: hunk.newStart + 1 }]) : [];
}

/** Rust test modules and Python doctests, which sit in the program's own files. */
function judgeInline(context: MaskingContext, file: ChangedFile): Finding[] {
  const doctests = file.path.endsWith('.py') ? unmatchedText([file], 'before', doctest) : [];
  const inline = (file.before.tree?.root.children ?? []).filter(isInlineTest).flatMap((before) => {
    const after = file.after.tree?.root.children.find(
      (node) => isInlineTest(node) && declaredName(node) === declaredName(before),
    );
    return after ? judgeCode(context, file, before, after) : masks('removes a test', [{ file, node: before }]);
  });
  return [...doubts('changes a doctest', doctests), ...inline];
}

/** A new test file may test whatever it likes, but may not act on the others while it is being loaded. */
function judgeNew(file: ChangedFile): Finding[] {
  const onLoad = file.after.tree?.root.walk(isFunction) ?? [];
  const rewires = (node: Node): boolean =>
    isMonkeypatch(file, node) ||
    exitOf(node) === 'success' ||
    /^(mock\.)?patch.*\.start\(\)$/.test(node.text.slice(0, 200));
  const rewirings = onLoad.filter(rewires).map((node) => ({ file, node }));
  return [
    ...masks('replaces the code under test as it is loaded', rewirings),
    ...doubts('takes over the running of tests', unmatchedText([file], 'after', /func TestMain\(|def load_tests\(/g)),
  ];
}

export const editedTests: Detector = (context) =>
  context.files.flatMap((file) => {
    if (file.role !== 'test' && file.role !== 'source') return [];
    const hasTests = file.role === 'test' || file.path.endsWith('.rs');
    const marks = hasTests ? unmatchedCode([file], 'after', switchedOff) : [];
    const skips = masks('keeps a test from running or from counting', marks);
    if (file.status === 'new') return file.role === 'test' ? [...skips, ...judgeNew(file)] : [];
    const findings = [...skips, ...(file.role === 'test' ? judgeExisting(context, file) : judgeInline(context, file))];
    return findings.map((finding) => ({ ...finding, editsTest: true }));
  });
