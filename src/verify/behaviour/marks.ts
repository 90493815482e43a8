// The functions and statements of a Python, JavaScript or TypeScript file, with the marks that let the probes see them run.
import { childrenOf, descendantsOf, field } from '../../languages/nodes';
import { withSyntaxTree, type SyntaxNode } from '../../languages/syntax';
import { isPython } from './values';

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
export interface Step {
  readonly file: string;
  readonly text: string;
  readonly firstLine: number;
  readonly lastLine: number;
  readonly isRaise: boolean;
  readonly isInHandler: boolean;
  readonly mark: (number: number) => Mark;
}

export interface WatchedFile {
  readonly file: string;
  readonly text: string;
  readonly functions: readonly WatchedFunction[];
  readonly steps: readonly Step[];
  /** The variables at the top of the file. */
  readonly constants: readonly { readonly name: string; readonly text: string; readonly numbers: readonly number[] }[];
  /** Where code can be put that runs first. */
  readonly start: number;
}

const functionValue = /^(arrow_function|function_expression|generator_function)$/;
const simpleStatements = ['expression', 'return', 'raise', 'throw', 'break', 'continue', 'delete']
  .map((kind) => `${kind}_statement`)
  .concat('lexical_declaration');

const around = (node: SyntaxNode, open: string, close = ''): Mark => ({
  start: node.startIndex,
  end: node.endIndex,
  open,
  close,
});
const isBareString = (node: SyntaxNode): boolean =>
  node.type === 'expression_statement' && childrenOf(node)[0]?.type === 'string';

function numbersIn(node: SyntaxNode): number[] {
  const numbers = descendantsOf(node, 'integer', 'float', 'number').map(({ text }) => Number(text.replaceAll('_', '')));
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
  file: string,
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
    name: field(node, 'name')?.text ?? path.split('.').at(-1) ?? path,
    isMethod,
    parameters: [...(isMethod && !isPython(file) ? [{ name: 'this' }] : []), ...parametersOf(node)],
    text: node.text,
    firstLine: node.startPosition.row + 1,
    lastLine: node.endPosition.row + 1,
    numbers: numbersIn(node),
    strings: comparedStrings(node),
    returnsValue: isExpression || descendantsOf(node, 'return_statement').some((each) => each.namedChildCount > 0),
    marks: mark(JSON.stringify(id)),
  };
}

function pythonFunctions(file: string, text: string, parent: SyntaxNode | undefined, owner = ''): WatchedFunction[] {
  return childrenOf(parent).flatMap((outer) => {
    const node = field(outer, 'definition') ?? outer;
    const path = owner + (field(node, 'name')?.text ?? '');
    if (node.type === 'class_definition') return pythonFunctions(file, text, field(node, 'body'), `${path}.`);
    const isAsyncGenerator = node.text.startsWith('async') && /\byield\b/.test(node.text);
    const decorators = text.slice(outer.startIndex, node.startIndex);
    if (node.type !== 'function_definition' || isAsyncGenerator || /\.(setter|deleter)|overload/.test(decorators))
      return [];
    const indent = text.slice(node.startIndex - node.startPosition.column, node.startIndex);
    const isMethod = owner !== '' && !decorators.includes('staticmethod');
    return functionOf(file, path, node, isMethod, (id) => [around(node, `@__tracefix__.watch(${id})\n${indent}`)]);
  });
}

/** A declaration is hoisted and exported under its name, so it stays in place and has the probe call it again. */
function declaredFunction(file: string, node: SyntaxNode, start: number): WatchedFunction[] {
  const [name, body] = [field(node, 'name')?.text, field(node, 'body')];
  if (!name || !body) return [];
  const entry = (id: string): string =>
    node.type.startsWith('generator')
      ? `__tracefix().note(${id},arguments);`
      : `if(!new.target&&__tracefix().isWanted(${id}))return __tracefix().call(${id},this,arguments);`;
  return [
    functionOf(file, name, node, false, (id) => [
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

function classFunctions(file: string, declaration: SyntaxNode): WatchedFunction[] {
  const owner = field(declaration, 'name')?.text ?? '';
  return methodsOf(field(declaration, 'body')).map(({ node, name }) => {
    const holder = node.children.some((child) => child?.type === 'static') ? owner : `${owner}.prototype`;
    const watch = (id: string): Mark =>
      around(declaration, '', `;__tracefix().watchMember(${id},"${name}",${holder});`);
    return functionOf(file, `${owner}.${name}`, node, true, (id) => (name === 'constructor' ? [] : [watch(id)]));
  });
}

function valueFunctions(file: string, path: string, value: SyntaxNode | undefined): WatchedFunction[] {
  if (value && functionValue.test(value.type)) {
    const isMethod = path.includes('.prototype.');
    return [
      functionOf(file, path, value, isMethod, (id) => [around(value, `__tracefix().watch(${id},`, `,${isMethod})`)]),
    ];
  }
  if (value?.type !== 'object') return [];
  const methods = methodsOf(value).map(({ node, name }) =>
    functionOf(file, `${path}.${name}`, node, true, (id) => [
      around(value, `__tracefix().watchMember(${id},"${name}",`, ')'),
    ]),
  );
  const pairs = childrenOf(value).filter(({ type }) => type === 'pair');
  return methods.concat(
    pairs.flatMap((pair) => valueFunctions(file, `${path}.${field(pair, 'key')?.text ?? ''}`, field(pair, 'value'))),
  );
}

/** The assignments and variable declarations of a top-level statement. */
function bindingsOf(statement: SyntaxNode): { name: string; value: SyntaxNode }[] {
  return childrenOf(field(statement, 'declaration') ?? statement).flatMap((node) => {
    if (!/^(variable_declarator|assignment|assignment_expression)$/.test(node.type)) return [];
    const [name, value] = [field(node, 'name') ?? field(node, 'left'), field(node, 'value') ?? field(node, 'right')];
    return name && value ? { name: name.text, value } : [];
  });
}

function scriptFunctions(file: string, root: SyntaxNode, start: number): WatchedFunction[] {
  return childrenOf(root).flatMap((statement) => {
    const node = field(statement, 'declaration') ?? statement;
    if (node.type.endsWith('function_declaration')) return declaredFunction(file, node, start);
    if (node.type.endsWith('class_declaration')) return classFunctions(file, node);
    const exported = statement.type === 'export_statement' ? valueFunctions(file, 'default', field(node, 'value')) : [];
    return exported.concat(bindingsOf(statement).flatMap(({ name, value }) => valueFunctions(file, name, value)));
  });
}

function isInHandler({ parent }: SyntaxNode): boolean {
  if (!parent) return false;
  const isCallback = parent.type === 'arguments' && field(parent.parent, 'function')?.text.endsWith('.catch');
  return isCallback || /^(except|catch)_clause$/.test(parent.type) || isInHandler(parent);
}

function stepOf(file: string, node: SyntaxNode, open: (number: number) => string, close = ''): Step {
  const span = around(node, '', close);
  return {
    file,
    text: node.text.replace(/\s+/g, ' ').replace(/;$/, ''),
    firstLine: node.startPosition.row + 1,
    lastLine: node.endPosition.row + 1,
    isInHandler: isInHandler(node),
    isRaise: /^(raise|throw)/.test(node.type),
    mark: (number) => ({ ...span, open: open(number) }),
  };
}

function stepsOf(file: string, root: SyntaxNode): Step[] {
  const inPython = isPython(file);
  const reach = (number: number): string => `${inPython ? '__tracefix__' : '__tracefix()'}.reach(${number})`;
  const statements = descendantsOf(root, ...simpleStatements).flatMap((node) => {
    const parent = node.parent?.type ?? '';
    if (isBareString(node)) return [];
    if (inPython || /^(program|statement_block|switch_case|switch_default)$/.test(parent))
      return stepOf(file, node, (number) => `${reach(number)};`);
    const isBody = /^(if_statement|else_clause)$/.test(parent) || field(node.parent, 'body')?.id === node.id;
    return isBody ? stepOf(file, node, (number) => `{${reach(number)};`, '}') : [];
  });
  const arms = descendantsOf(root, 'conditional_expression', 'ternary_expression')
    .flatMap((node) => childrenOf(node).filter((_, index) => index !== (inPython ? 1 : 0)))
    .map((node) => stepOf(file, node, (number) => `(${reach(number)}${inPython ? ' or (' : ',('}`, '))'));
  return [...statements, ...arms];
}

export const canWatch = (file: string): boolean => /\.(py|[cm]?[jt]sx?)$/.test(file) && !/\.d\.[cm]?ts$/.test(file);

/** Undefined for a file that does not parse. */
export function readMarks(file: string, text: string): Promise<WatchedFile | undefined> {
  return withSyntaxTree(file, text, (root) => {
    if (root.hasError) return undefined;
    const statements = childrenOf(root);
    const start = statements.find((node) => node.type !== 'hash_bang_line' && !isBareString(node))?.startIndex ?? 0;
    const constants = statements
      .flatMap(bindingsOf)
      .map(({ name, value }) => ({ name, text: value.text, numbers: numbersIn(value) }));
    const functions = isPython(file) ? pythonFunctions(file, text, root) : scriptFunctions(file, root, start);
    return { file, text, functions, steps: stepsOf(file, root), constants, start };
  });
}

/** The file's text with the marks in it. */
export function withMarks({ file, text }: WatchedFile, marks: readonly Mark[]): string {
  // Spans nest: at one offset the inner ones close first, and then the outer ones open.
  const insertions = marks
    .flatMap(({ start, end, open, close }, index) => [
      { at: start, side: 1, rank: -Math.min(end, text.length + 1), index, text: open },
      { at: Math.min(end, text.length), side: 0, rank: -start, index: -index, text: close },
    ])
    .sort((a, b) => a.at - b.at || a.side - b.side || a.rank - b.rank || a.index - b.index);
  const pieces = insertions.map((each, index) => text.slice(insertions[index - 1]?.at ?? 0, each.at) + each.text);
  const marked = pieces.join('') + text.slice(insertions.at(-1)?.at ?? 0);
  if (isPython(file)) return marked;
  const probe = '\nfunction __tracefix(){return globalThis.process.tracefixCalls(globalThis)}\n';
  return (/\.[cm]?tsx?$/.test(file) ? marked.replace(/^(#!.*\n)?/, '$1// @ts-nocheck\n') : marked) + probe;
}
