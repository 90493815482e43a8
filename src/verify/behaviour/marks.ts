// The functions and statements of a Python, JavaScript or TypeScript file, with the marks that let the probes see them run.
import { isKind, languageOf, nodeTypes } from '../../languages';
import { childrenOf, descendantsOf, field } from '../../languages/nodes';
import { withSyntaxTree, type SyntaxNode } from '../../languages/syntax';
import type { WatchedLanguage } from './values';

/** Text to put around a span of the source. */
export interface Mark {
  readonly start: number;
  readonly end: number;
  readonly open: string;
  readonly close: string;
}

/** A function at the top of a file, or a method of a class or object there. What is nested in it is part of it. */
export interface WatchedFunction {
  /** The same with and without the patch. */
  readonly id: string;
  readonly file: string;
  readonly language: WatchedLanguage;
  readonly name: string;
  readonly isMethod: boolean;
  /** A method's begin with its receiver. `fallback` is the source of a default value. */
  readonly parameters: readonly { readonly name: string; readonly fallback?: string }[];
  readonly text: string;
  readonly firstLine: number;
  readonly lastLine: number;
  readonly numbers: readonly number[];
  /** The strings that it compares with. */
  readonly strings: readonly string[];
  readonly returnsValue: boolean;
  readonly marks: readonly Mark[];
}

/** A simple statement, or an arm of a conditional expression. */
export interface MarkedStatement {
  readonly file: string;
  readonly text: string;
  readonly firstLine: number;
  readonly lastLine: number;
  readonly isRaise: boolean;
  readonly isInHandler: boolean;
  readonly mark: (number: number) => Mark;
}

interface WatchedSource {
  readonly file: string;
  readonly language: WatchedLanguage;
  readonly text: string;
}

export interface WatchedFile extends WatchedSource {
  readonly functions: readonly WatchedFunction[];
  readonly steps: readonly MarkedStatement[];
  /** The variables at the top of the file. */
  readonly constants: readonly { readonly name: string; readonly text: string; readonly numbers: readonly number[] }[];
}

const simpleStatements = [
  ...nodeTypes('return', 'raise', 'jump', 'declaration').filter((type) => type !== 'export_statement'),
  'expression_statement',
  'delete_statement',
];

const around = (node: SyntaxNode, open: string, close = ''): Mark => ({
  start: node.startIndex,
  end: node.endIndex,
  open,
  close,
});
const isBareString = (node: SyntaxNode): boolean =>
  node.type === 'expression_statement' && childrenOf(node)[0]?.type === 'string';

function numbersIn(node: SyntaxNode): number[] {
  const numbers = descendantsOf(node, ...nodeTypes('number')).map(({ text }) => Number(text.replaceAll('_', '')));
  return [...new Set(numbers.filter(Number.isFinite))];
}

function comparedStrings(node: SyntaxNode): string[] {
  const isCompared = ({ parent }: SyntaxNode): boolean =>
    /^(comparison_operator|switch_case|case_pattern)$/.test(parent?.type ?? '') ||
    /^[=!]==?$/.test(field(parent, 'operator')?.text ?? '');
  const texts = descendantsOf(node, 'string').filter(isCompared);
  return [...new Set(texts.flatMap(({ text }) => /^['"](\w[\w -]*)['"]$/.exec(text)?.[1] ?? []))];
}

function parametersOf(node: SyntaxNode): WatchedFunction['parameters'] {
  const single = field(node, 'parameter');
  return (single ? [single] : childrenOf(field(node, 'parameters')))
    .filter(({ text }) => !/^(\*|\/|\.\.\.|this\b)/.test(text))
    .map((each) => ({
      name: /^[\w$]+/.exec(each.text)?.[0] ?? 'options',
      fallback: (field(each, 'value') ?? field(each, 'right'))?.text,
    }));
}

function functionOf(
  { file, language }: WatchedSource,
  path: string,
  node: SyntaxNode,
  isMethod: boolean,
  mark: (id: string) => Mark[],
): WatchedFunction {
  const id = `${file}#${path}`;
  const isExpression = node.type === 'arrow_function' && field(node, 'body')?.type !== 'statement_block';
  return {
    id,
    file,
    language,
    name: field(node, 'name')?.text ?? path.split('.').at(-1) ?? path,
    isMethod,
    parameters: [...(isMethod && language === 'javascript' ? [{ name: 'this' }] : []), ...parametersOf(node)],
    text: node.text,
    firstLine: node.startPosition.row + 1,
    lastLine: node.endPosition.row + 1,
    numbers: numbersIn(node),
    strings: comparedStrings(node),
    returnsValue: isExpression || descendantsOf(node, 'return_statement').some((each) => each.namedChildCount > 0),
    marks: mark(JSON.stringify(id)),
  };
}

function pythonFunctions(source: WatchedSource, parent: SyntaxNode | undefined, owner = ''): WatchedFunction[] {
  return childrenOf(parent).flatMap((outer) => {
    const node = field(outer, 'definition') ?? outer;
    const path = owner + (field(node, 'name')?.text ?? '');
    if (isKind(node, 'class')) return pythonFunctions(source, field(node, 'body'), `${path}.`);
    const isAsyncGenerator = node.text.startsWith('async') && /\byield\b/.test(node.text);
    const decorators = source.text.slice(outer.startIndex, node.startIndex);
    if (!isKind(node, 'function') || isAsyncGenerator || /\.(setter|deleter)|overload/.test(decorators)) return [];
    const indent = source.text.slice(node.startIndex - node.startPosition.column, node.startIndex);
    const isMethod = owner !== '' && !decorators.includes('staticmethod');
    return functionOf(source, path, node, isMethod, (id) => [around(node, `@__tracefix__.watch(${id})\n${indent}`)]);
  });
}

/** A declaration is hoisted and exported under its name, so it stays in place and has the probe call it again. */
function declaredFunction(source: WatchedSource, node: SyntaxNode, start: number): WatchedFunction[] {
  const [name, body] = [field(node, 'name')?.text, field(node, 'body')];
  if (!name || !body) return [];
  const entry = (id: string): string =>
    node.type.startsWith('generator')
      ? `__tracefix().note(${id},arguments);`
      : `if(!new.target&&__tracefix().isWanted(${id}))return __tracefix().call(${id},this,arguments);`;
  return [
    functionOf(source, name, node, false, (id) => [
      { start, end: Infinity, open: `__tracefix().define(${id},${name});`, close: '' },
      { start: body.startIndex + 1, end: body.endIndex, open: entry(id), close: '' },
    ]),
  ];
}

function methodsOf(body: SyntaxNode | undefined): { node: SyntaxNode; name: string }[] {
  return childrenOf(body)
    .filter((node) => node.type === 'method_definition' && !node.children.some((child) => child?.type === 'set'))
    .map((node) => ({ node, name: field(node, 'name')?.text ?? '' }))
    .filter(({ name }) => /^[\w$]+$/.test(name));
}

function classFunctions(source: WatchedSource, declaration: SyntaxNode): WatchedFunction[] {
  const owner = field(declaration, 'name')?.text ?? '';
  return methodsOf(field(declaration, 'body')).map(({ node, name }) => {
    const holder = node.children.some((child) => child?.type === 'static') ? owner : `${owner}.prototype`;
    const watch = (id: string): Mark =>
      around(declaration, '', `;__tracefix().watchMember(${id},"${name}",${holder});`);
    return functionOf(source, `${owner}.${name}`, node, true, (id) => (name === 'constructor' ? [] : [watch(id)]));
  });
}

function valueFunctions(source: WatchedSource, path: string, value: SyntaxNode | undefined): WatchedFunction[] {
  if (value && isKind(value, 'function')) {
    const isMethod = path.includes('.prototype.');
    return [
      functionOf(source, path, value, isMethod, (id) => [around(value, `__tracefix().watch(${id},`, `,${isMethod})`)]),
    ];
  }
  if (value?.type !== 'object') return [];
  const methods = methodsOf(value).map(({ node, name }) =>
    functionOf(source, `${path}.${name}`, node, true, (id) => [
      around(value, `__tracefix().watchMember(${id},"${name}",`, ')'),
    ]),
  );
  const pairs = childrenOf(value).filter(({ type }) => type === 'pair');
  return methods.concat(
    pairs.flatMap((pair) => valueFunctions(source, `${path}.${field(pair, 'key')?.text ?? ''}`, field(pair, 'value'))),
  );
}

/** The assignments and variable declarations of a top-level statement. */
function bindingsOf(statement: SyntaxNode): { name: string; value: SyntaxNode }[] {
  return childrenOf(field(statement, 'declaration') ?? statement).flatMap((node) => {
    if (!isKind(node, 'variable')) return [];
    const [name, value] = [field(node, 'name') ?? field(node, 'left'), field(node, 'value') ?? field(node, 'right')];
    return name && value ? { name: name.text, value } : [];
  });
}

function scriptFunctions(source: WatchedSource, root: SyntaxNode): WatchedFunction[] {
  const statements = childrenOf(root);
  const start = statements.find((node) => node.type !== 'hash_bang_line' && !isBareString(node))?.startIndex ?? 0;
  return statements.flatMap((statement) => {
    const node = field(statement, 'declaration') ?? statement;
    if (isKind(node, 'function')) return declaredFunction(source, node, start);
    if (isKind(node, 'class')) return classFunctions(source, node);
    const exported =
      statement.type === 'export_statement' ? valueFunctions(source, 'default', field(node, 'value')) : [];
    return exported.concat(bindingsOf(statement).flatMap(({ name, value }) => valueFunctions(source, name, value)));
  });
}

function isInHandler({ parent }: SyntaxNode): boolean {
  if (!parent) return false;
  const isCallback = parent.type === 'arguments' && field(parent.parent, 'function')?.text.endsWith('.catch');
  return isCallback || isKind(parent, 'catch') || isInHandler(parent);
}

function stepOf(file: string, node: SyntaxNode, open: (number: number) => string, close = ''): MarkedStatement {
  const span = around(node, '', close);
  return {
    file,
    text: node.text.replace(/\s+/g, ' ').replace(/;$/, ''),
    firstLine: node.startPosition.row + 1,
    lastLine: node.endPosition.row + 1,
    isInHandler: isInHandler(node),
    isRaise: isKind(node, 'raise'),
    mark: (number) => ({ ...span, open: open(number) }),
  };
}

function stepsOf({ file, language }: WatchedSource, root: SyntaxNode): MarkedStatement[] {
  const inPython = language === 'python';
  const reach = (number: number): string => `${inPython ? '__tracefix__' : '__tracefix()'}.reach(${number})`;
  // What follows TypeScript's `declare` never runs.
  const erased = descendantsOf(root, 'ambient_declaration').flatMap((node) => descendantsOf(node, ...simpleStatements));
  const statements = descendantsOf(root, ...simpleStatements).flatMap((node) => {
    const parent = node.parent?.type ?? '';
    if (isBareString(node) || erased.some(({ id }) => id === node.id)) return [];
    if (inPython || /^(program|statement_block|switch_case|switch_default)$/.test(parent))
      return stepOf(file, node, (number) => `${reach(number)};`);
    const isBody = /^(if_statement|else_clause)$/.test(parent) || field(node.parent, 'body')?.id === node.id;
    return isBody ? stepOf(file, node, (number) => `{${reach(number)};`, '}') : [];
  });
  const arms = descendantsOf(root, ...nodeTypes('conditional'))
    .flatMap((node) => childrenOf(node).filter((_, index) => index !== (inPython ? 1 : 0)))
    .map((node) => stepOf(file, node, (number) => `(${reach(number)}${inPython ? ' or (' : ',('}`, '))'));
  return [...statements, ...arms];
}

/** Undefined for a file in any other language, or with only declarations of types. */
export function watchedLanguageOf(file: string): WatchedLanguage | undefined {
  const name = /\.(pyi|d\.[cm]?ts)$/.test(file) ? undefined : languageOf(file)?.name;
  return name === 'python' || name === 'javascript' ? name : undefined;
}

/** Undefined for a file that cannot be watched, or does not parse. */
export async function readMarks(file: string, text: string): Promise<WatchedFile | undefined> {
  const language = watchedLanguageOf(file);
  if (!language) return undefined;
  const source = { file, language, text };
  return withSyntaxTree(file, text, (root) => {
    if (root.hasError) return undefined;
    const constants = childrenOf(root)
      .flatMap(bindingsOf)
      .map(({ name, value }) => ({ name, text: value.text, numbers: numbersIn(value) }));
    const functions = language === 'python' ? pythonFunctions(source, root) : scriptFunctions(source, root);
    return { ...source, functions, steps: stepsOf(source, root), constants };
  });
}

/** The file's text with the marks in it. */
export function withMarks({ file, language, text }: WatchedSource, marks: readonly Mark[]): string {
  // Spans nest: at one offset the inner ones close first, and then the outer ones open.
  const insertions = marks
    .flatMap(({ start, end, open, close }, index) => [
      { at: start, side: 1, rank: -Math.min(end, text.length + 1), index, text: open },
      { at: Math.min(end, text.length), side: 0, rank: -start, index: -index, text: close },
    ])
    .sort((a, b) => a.at - b.at || a.side - b.side || a.rank - b.rank || a.index - b.index);
  const pieces = insertions.map((each, index) => text.slice(insertions[index - 1]?.at ?? 0, each.at) + each.text);
  const marked = pieces.join('') + text.slice(insertions.at(-1)?.at ?? 0);
  if (language === 'python') return marked;
  const probe = '\nfunction __tracefix(){return globalThis.process.tracefixCalls(globalThis)}\n';
  return (/\.[cm]?tsx?$/.test(file) ? marked.replace(/^(#!.*\n)?/, '$1// @ts-nocheck\n') : marked) + probe;
}
