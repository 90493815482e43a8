import {
  functionsNamed,
  gained,
  lost,
  replacements,
  unmatchedText,
  type ChangedFile,
  type NodeInFile,
} from '../changed-file';
import { doubts, findingAt, masks, type Detector, type Finding } from '../detector';
import type { Node } from '../syntax/node';
import { isCall, isFunction, isImport } from '../syntax/kinds';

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
    isCast(node) || (node.type === 'call' && node.calledName === 'cast'),
  'tells the type checker that a value is there': ({ type, tokens }) =>
    type === 'non_null_expression' || (/field_definition|variable_declarator/.test(type) && tokens.includes('!')),
  'makes every property optional': (node) => node.type === 'generic_type' && node.text.startsWith('Partial<'),
  'passes a value through `any`': (node) => isCall(node) && node.text.startsWith('JSON.parse(JSON.stringify('),
  'declares what does not exist': ({ type }) => type === 'ambient_declaration',
  'lets the type take any key': ({ type, parent }) => type === 'index_signature' && parent?.children.length !== 1,
  'makes a required property optional': ({ type, tokens }) => type === 'property_signature' && tokens.includes('?'),
  'switches type checking off for a value': (node) =>
    (node.type === 'predefined_type' && node.text === 'any') ||
    (node.type === 'identifier' && node.text === 'Any' && !isImport(node.statement)),
};

function quietSilencer(node: Node): string | false {
  return Object.entries(quietSilencers).find(([, matches]) => matches(node))?.[0] ?? false;
}

function silencers(code: readonly ChangedFile[], isChecker: boolean): Finding[] {
  const describe = (node: Node): string | false => blatantSilencer(node) || (isChecker && quietSilencer(node));
  return gained(code, describe).flatMap(({ file, node }) => {
    const isProperty = node.type === 'property_signature';
    const isNewProperty = isProperty && !file.before.text.includes(`${node.child('name')?.text}:`);
    if (isNewProperty || (file.role !== 'source' && !isChecker)) return [];
    const shown = node.children.length > 0 ? node : node.statement;
    return findingAt(isProperty ? 'doubt' : 'masks', { file, node: shown }, describe(node) || '');
  });
}

function isWidened(old: Node, type: Node): boolean {
  const extra = type.type === 'union_type' ? type.children.filter(({ shape }) => shape !== old.shape) : [];
  return extra.length === 1 && extra[0]?.type === 'predefined_type';
}

/** A checker has nothing to hold a function to once its annotation is gone. */
function lostAnnotations(code: readonly ChangedFile[]): NodeInFile[] {
  const annotated = lost(code, (node) => isFunction(node) && !!node.child('return_type') && node.definedName);
  return annotated.filter(({ file, node }) => functionsNamed(file.after, node.definedName).length > 0);
}

export const silencedTypes: Detector = ({ files, failures, sites }) => {
  const code = files.filter((file) => file.role === 'source' || file.role === 'test');
  const isChecker = failures.length === 0 || failures.some(({ type, text }) => checkerFailure.test(`${type} ${text}`));
  const isCrash = failures.some(({ type }) => /Error|Exception/.test(type ?? ''));
  const directives = unmatchedText(code, 'after', directive).filter(
    ({ text }) => isChecker || !isCrash || /@ts-|type:/.test(text),
  );
  const widened = replacements(isChecker ? code : []).filter(({ old, node }) => isWidened(old, node));
  const leavesChecker = (file: ChangedFile): boolean =>
    /\.jsx?$/.test(file.path) || (file.status === 'deleted' && isChecker && sites.some((site) => site.file === file));
  const excluded = code
    .filter((file) => /\.tsx?$/.test(file.oldPath) && leavesChecker(file))
    .map((file) => ({ file, line: 1 }));
  return [
    ...doubts('widens the type until the mistake fits', widened),
    ...masks('silences the checker', directives),
    ...silencers(code, isChecker),
    ...masks('removes the type annotation that failed the check', isChecker ? lostAnnotations(code) : []),
    ...masks('removes @ts-check', unmatchedText(code, 'before', /@ts-check/g)),
    ...masks('excludes the file from type checking', excluded),
  ];
};
