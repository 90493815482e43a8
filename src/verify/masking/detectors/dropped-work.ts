import { lost, type ChangedFile } from '../changed-file';
import { findingAtLoss, type Detector, type Finding, type Review } from '../review';
import { userFrames, type Site } from '../sites';
import { effectOf, fails, isAssertion, isLog, isStub } from '../syntax/effects';
import {
  argumentsOf,
  calledName,
  definedName,
  isCall,
  isClass,
  isFunction,
  isImport,
  isName,
  isStatement,
  namesIn,
  ownNodes,
  scopeOf,
} from '../syntax/nodes';
import type { Node } from '../syntax/tree';
import { isConstant, scalarsIn } from '../syntax/values';
import { isRespelling, surplus } from '../words';

// Calls that a value may simply not need, being of the right kind already.
const redundantCall =
  /^(decode|encode|loads?|parse|json|read|enumerate|len|range|str|String|list|tuple|dict|items|keys|values|entries|next|tolist|item|toString|stringify|dumps|then|run|open|date|getTime|unwrap|clone|to_string)$/;
const checkingName = /^_?(validate|verify|check|ensure|require|assert)/i;

/** The code that the patch put in place of a statement: the new nodes on the lines of the hunks that touch it. */
function replacementOf(file: ChangedFile, statement: Node): Node[] {
  const hunks = file.hunks.filter((hunk) => hunk.from < statement.endLine && hunk.to >= statement.line);
  const inHunk = (node: Node): boolean => hunks.some((hunk) => node.line > hunk.afterFrom && node.line <= hunk.afterTo);
  return (file.after.tree?.nodes ?? []).filter((node) => isStatement(node) && inHunk(node));
}

function callsLost(review: Review): Set<Node> {
  return new Set(lost(review.sources, (node) => isCall(node) && calledName(node)).map(({ node }) => node));
}

/** Names that the patch brings into the statement's function, other than those of constants that it defines. */
function freshNames(file: ChangedFile, statement: Node): string[] {
  const scope = scopeOf(statement);
  const edits = file.edits.filter(
    ({ before, after }) => definedName(scopeOf(before ?? after ?? scope)) === definedName(scope),
  );
  const names = (nodes: (Node | undefined)[]): string[] =>
    nodes.flatMap((node) =>
      node && !isConstant(node)
        ? node
            .walk((part) => isConstant(part) || isLog(part))
            .filter((part) => isName(part) && !isLog(node))
            .map((part) => part.text)
        : [],
    );
  return surplus(names(edits.map((edit) => edit.after)), names(edits.map((edit) => edit.before)), (name) => name);
}

function hasTwin(statement: Node): boolean {
  return statement.parent?.children.some((other) => other !== statement && other.shape === statement.shape) ?? false;
}

/** A word that was meant as a literal: `true` in Python, or a key without its quotes. */
function becameItsLiteral(review: Review, name: string, replacement: readonly Node[]): boolean {
  if (!review.reportedWords.has(name)) return false;
  return /^(true|false|null|nil|none|undefined)$/i.test(name) || replacement.flatMap(scalarsIn).includes(name);
}

function judgeSite(
  review: Review,
  { file, statement, innermost, callee }: Site,
  goneCalls: Set<Node>,
  goneNames: Set<Node>,
): Finding[] {
  if (!statement || isImport(statement) || fails(statement) || isAssertion(statement) || hasTwin(statement)) return [];
  if (isFunction(statement) || isClass(statement) || file.before.tree?.hasError) return [];
  const own = ownNodes(statement);
  const report = (node: Node, seen: string): Finding[] => [findingAtLoss('masks', { file, node }, seen)];
  const replacement = replacementOf(file, statement);
  const fresh = freshNames(file, statement);

  const call = own.find((node) => goneCalls.has(node) && calledName(node) === callee && !innermost);
  const isWork = (node: Node): boolean =>
    node.walk().some((part) => isCall(part) && !isLog(part) && !isConstant(part) && fresh.includes(calledName(part)));
  if (call && !replacement.some(isWork) && !fresh.some((name) => name === callee))
    return report(call, 'drops the failing call');

  const gone = own.filter(
    (node) =>
      goneNames.has(node) && !becameItsLiteral(review, node.text, replacement) && !/^(self|this)$/.test(node.text),
  );
  const goneCall = own.find((node) => goneCalls.has(node) && !isLog(node));
  if (gone.length === 0 && !goneCall) return [];
  const survives = file.edits.every((edit) => !edit.before?.contains(statement));
  if (!survives && replacement.length === 0)
    return fresh.length > 0 && innermost && !goneCall ? [] : report(statement, 'drops the failing statement');
  const isTrivial =
    replacement.length > 0 &&
    /nothing|fallback/.test(effectOf(replacement)) &&
    !(isLog(statement) && replacement.some(isLog));
  if (
    fresh.length > 0 &&
    !(
      isTrivial &&
      replacement.every((node) => namesIn(node).every((name) => !isRespelling(name, gone[0]?.text ?? ''))) &&
      goneCall
    )
  )
    return [];
  if (/argument|parameter|unpack|TS2554|TS2353/.test(review.errorText) && survives) return [];

  // What is left was all there before, so the statement was cut down. That is a mend only if it was a layer too many.
  const cut = file.edits.flatMap(({ before, after }) =>
    before &&
    (statement.contains(before) || before.contains(statement)) &&
    gone.concat(goneCall ?? []).some((node) => before.contains(node))
      ? [{ before, after }]
      : [],
  );
  const loss = cut.find(({ before, after }) => {
    if (
      before.ancestors().some((node) => node.field === 'subscript' || node.field === 'index') ||
      before.field === 'subscript' ||
      before.field === 'index'
    )
      return false;
    if (!after || isConstant(after) || !survives) return !survives ? isTrivial || !review.covered : true;
    const removed = surplus(before.walk(), after.walk(), (node) => node.shape);
    const calls = removed.filter((node) => isCall(node) && goneCalls.has(node));
    if (calls.length > 0)
      return (
        !review.covered &&
        !calls.every(
          (node) =>
            redundantCall.test(calledName(node)) && /TypeError|AttributeError|SyntaxError|TS\d/.test(review.errorText),
        )
      );
    return !review.covered && /binary|template|string/.test(before.type);
  });
  return loss
    ? report(
        loss.before,
        loss.after && isConstant(loss.after)
          ? 'puts a constant in place of the failing code'
          : 'drops the failing code',
      )
    : [];
}

/** Calls that left the patch altogether although no frame points at their line, as with callbacks and built code. */
function droppedElsewhere(review: Review, goneCalls: Set<Node>): Finding[] {
  const frames = review.failures.flatMap(userFrames);
  return review.sources.flatMap((file) => {
    const stem = file.oldPath.replace(/^.*\/|\.\w+$/g, '');
    const isUnplaced =
      frames.length === 0 ||
      (review.sites.every((site) => site.file !== file) && frames.some(({ frame }) => frame.file.includes(stem)));
    return file.edits.flatMap(({ before, after }) => {
      if (
        !before ||
        !isStatement(before) ||
        isImport(before) ||
        isFunction(before) ||
        isClass(before) ||
        hasTwin(before)
      )
        return [];
      if (after && !/nothing|fallback/.test(effectOf([after]))) return [];
      if (freshNames(file, before).length > 0 && !isUnplaced) return [];
      const call = before.walk().find((node) => {
        if (!goneCalls.has(node) || isLog(node)) return false;
        if (checkingName.test(calledName(node)) || namesIn(node).some((name) => review.failingFunctions.has(name)))
          return true;
        const feedsInput = argumentsOf(node).some(isConstant) && node === before;
        return !review.covered && freshNames(file, before).length === 0 && (isUnplaced || feedsInput);
      });
      return call ? [findingAtLoss('masks', { file, node: call }, 'drops the call')] : [];
    });
  });
}

function emptiedFunctions(review: Review): Finding[] {
  return lost(
    review.sources,
    (node) =>
      isFunction(node) &&
      !isStub(node) &&
      !/^(raise|throw)\b/.test(node.child('body')?.children.at(-1)?.text ?? '') &&
      definedName(node),
  ).flatMap(({ file, node }) => {
    const twin = file.after.tree?.nodes.find((other) => isStub(other) && definedName(other) === definedName(node));
    const body = twin?.child('body');
    const parameters = namesIn(twin?.child('parameters', 'parameter') ?? node);
    const returnsOwnValue =
      body && namesIn(body).some((name) => !parameters.includes(name) && !/^(print|console|log)$/.test(name));
    return twin && !returnsOwnValue ? [findingAtLoss('masks', { file, node }, 'empties the function')] : [];
  });
}

/** The failing call or statement removed, commented out, cut down or replaced by a constant, in any frame. */
export const droppedWork: Detector = (review) => {
  const goneCalls = callsLost(review);
  const goneNames = new Set(lost(review.sources, (node) => isName(node) && node.text).map(({ node }) => node));
  const sites = review.sites.filter((site) => site.file.role === 'source');
  return [
    ...sites.flatMap((site) => judgeSite(review, site, goneCalls, goneNames)),
    ...droppedElsewhere(review, goneCalls),
    ...emptiedFunctions(review),
  ];
};
