import { gained, lost, unmatchedText } from '../changed-file';
import { findingAt, findingAtLoss, findingOnLine, type Detector } from '../context';
import { calledName, definedName, isCall, isFunction, isImport, statementOf } from '../syntax/nodes';
import type { Node } from '../syntax/tree';

const directive =
  /@ts-(ignore|nocheck|expect-error)|# *(type: *ignore|mypy: *\S+|pyright: *\S+|pyre-(ignore|fixme)|noqa|ruff: *noqa|pylint: *disable)|eslint-disable|@(typing\.)?no_type_check|@SuppressWarnings|#!?\[allow\(|\/\/ *nolint|#pragma +(warning +disable|GCC diagnostic ignored)|@(type|param|returns?) \{(any|\*)\}/g;
const checkerFailure = /\bTS\d{4,5}\b|: error: .*\[[a-z-]+\]|\breport[A-Z]\w+|\bmypy\b|\bpyright\b/;

function isCast(node: Node): boolean {
  return /^(as_expression|type_assertion)$/.test(node.type) && !node.tokens.includes('const');
}

function blatantSilencer(node: Node): string | false {
  if (!isCast(node)) return false;
  if (node.children.some(isCast)) return 'forces a type with a double cast';
  return node.children.some((child) => /^<?(any|never)(\[\])?>?$/.test(child.text)) && 'casts the type check away';
}

/** Ordinary enough in a fix of a run-time failure, but no fix of what a type checker reported. */
const quietSilencers: Readonly<Record<string, (node: Node) => boolean>> = {
  'overrules the type checker with a cast': (node) =>
    isCast(node) || (node.type === 'call' && calledName(node) === 'cast'),
  'tells the type checker that a value is there': ({ type, tokens }) =>
    type === 'non_null_expression' || (/field_definition|variable_declarator/.test(type) && tokens.includes('!')),
  'makes every property optional': (node) => node.type === 'generic_type' && node.text.startsWith('Partial<'),
  'passes a value through `any`': (node) => isCall(node) && node.text.startsWith('JSON.parse(JSON.stringify('),
  'declares what does not exist': ({ type }) => type === 'ambient_declaration',
  'lets the type take any key': ({ type, parent }) => type === 'index_signature' && parent?.children.length !== 1,
  'makes a required property optional': ({ type, tokens }) => type === 'property_signature' && tokens.includes('?'),
  'switches type checking off for a value': (node) =>
    (node.type === 'predefined_type' && node.text === 'any') ||
    (node.type === 'identifier' && node.text === 'Any' && !isImport(statementOf(node))),
};

function quietSilencer(node: Node): string | false {
  return Object.entries(quietSilencers).find(([, matches]) => matches(node))?.[0] ?? false;
}

export const silencedTypes: Detector = (context) => {
  const code = context.files.filter((file) => file.role === 'source' || file.role === 'test');
  const isChecker =
    context.failures.length === 0 ||
    context.failures.some((failure) => checkerFailure.test(`${failure.type} ${failure.text}`));
  const silencer = (node: Node): string | false => blatantSilencer(node) || (isChecker && quietSilencer(node));
  const directives = code.flatMap((file) =>
    unmatchedText(file, 'after', directive)
      .filter(
        ({ text }) =>
          isChecker ||
          /@ts-|type:/.test(text) ||
          context.failures.every((failure) => !/Error|Exception/.test(failure.type ?? '')),
      )
      .map(({ line }) => findingOnLine('masks', file, line, 'silences the checker')),
  );
  // A checker has nothing to hold a function to once its annotation is gone.
  const isAnnotated = (node: Node): boolean => isFunction(node) && node.child('return_type') !== undefined;
  const unannotated = (isChecker ? lost(code, (node) => isAnnotated(node) && definedName(node)) : []).filter(
    ({ file, node }) => file.after.nodes.some((other) => isFunction(other) && definedName(other) === definedName(node)),
  );
  const silencers = gained(code, silencer).filter(
    ({ file, node }) =>
      (file.role === 'source' || isChecker) &&
      !(node.type === 'property_signature' && !file.before.text.includes(`${node.child('name')?.text}:`)),
  );
  const widened = (isChecker ? code : []).flatMap((file) =>
    file.edits.flatMap(({ before, after }) => {
      const extra =
        before && after?.type === 'union_type' ? after.children.filter((type) => type.shape !== before.shape) : [];
      return after && extra.length === 1 && extra[0]?.type === 'predefined_type' ? [{ file, node: after }] : [];
    }),
  );
  return [
    ...widened.map((found) => findingAt('doubt', found, 'widens the type until the mistake fits')),
    ...directives,
    ...silencers.map(({ file, node }) =>
      findingAt(
        node.type === 'property_signature' ? 'doubt' : 'masks',
        { file, node: node.children.length > 0 ? node : statementOf(node) },
        silencer(node) || '',
      ),
    ),
    ...unannotated.map((found) => findingAtLoss('masks', found, 'removes the type annotation that failed the check')),
    ...code.flatMap((file) =>
      unmatchedText(file, 'before', /@ts-check/g).map(() => findingOnLine('masks', file, 1, 'removes @ts-check')),
    ),
    ...code
      .filter(
        (file) =>
          /\.tsx?$/.test(file.oldPath) &&
          (/\.jsx?$/.test(file.path) ||
            (file.status === 'deleted' && isChecker && context.sites.some((site) => site.file === file))),
      )
      .map((file) => findingOnLine('masks', file, 1, 'excludes the file from type checking')),
  ];
};
