import { functionTypes } from '../../languages';
import { textOrEmpty } from '../../files/read';
import { field, isField } from '../../languages/nodes';
import { withSyntaxTree, type SyntaxNode } from '../../languages/syntax';
import type { Thrown } from '../port';
import { objectSchema, type Paused, type Position } from './protocol';
import type { Scripts } from './scripts';
import { describe } from './values';

const testRunner =
  /node_modules[\\/](?:jest-circus|jest-jasmine2|@vitest[\\/]runner|mocha)[\\/]|^node:internal\/test_runner/;
const moduleLoader = /^node:internal\/modules\/|node_modules[\\/](?:jest-runtime|vitest|vite-node)[\\/]/;
const expectsThrow = /\.(?:toThrow\w*|rejects|throws?|catch)$/;

export function thrownBy({ data }: Paused): Thrown {
  const error = objectSchema.safeParse(data).data ?? { type: 'unknown' };
  const text = describe(error).slice(0, 2000);
  if (error.subtype !== 'error') return { type: error.className ?? error.type, message: text };
  const [, name, message = text] = /^([\w$]+)(?: \[\w+\])?(?:: |$)(.*)/s.exec(text) ?? [];
  return { type: (name === 'Error' ? error.className : name) ?? error.className ?? 'Error', message };
}

/** Node and libraries throw and catch for their own ends, most of all while they load modules. */
export function concernsUser({ callFrames }: Paused, scripts: Scripts): boolean {
  const innermost = callFrames.findIndex(scripts.isOwn);
  const files = callFrames.slice(1, innermost).map(({ location }) => scripts.toSource(location).file);
  return innermost >= 0 && !files.some((file) => file.startsWith('node:internal/modules'));
}

/** Whether the code at a node has a `catch`, or is handed to something that expects it to throw. */
function isGuarded(start: SyntaxNode | null): boolean {
  let isInSameFunction = true;
  for (let node = start; node?.parent; node = node.parent) {
    const { parent } = node;
    const isTried = parent.type === 'try_statement' && isField(node, 'body');
    if (isInSameFunction && isTried && field(parent, 'handler')) return true;
    const callee = parent.type === 'call_expression' ? field(parent, 'function') : undefined;
    const isHandler = callee?.text.endsWith('.catch') && callee.id !== node.id;
    if (callee && !isHandler && expectsThrow.test(callee.text) && !isAssertionItself(start, callee)) return true;
    if (parent.type === 'member_expression' && field(parent, 'property')?.text === 'rejects')
      return !isAssertionItself(start, parent);
    if (functionTypes.includes(parent.type)) isInSameFunction = false;
  }
  return false;
}

/** At `toThrow` itself, the exception says that the expectation failed. */
function isAssertionItself(start: SyntaxNode | null, callee: SyntaxNode): boolean {
  return field(callee, 'property')?.id === start?.id;
}

/**
 * Whether nothing of the user's will catch an exception. V8's own prediction counts the handlers of the ES module
 * loader and of test runners, and misses those that are attached to a promise later.
 */
export async function isUncaught(paused: Paused, scripts: Scripts): Promise<boolean> {
  const positions: Position[] = paused.callFrames.map(({ location }) => location);
  const liveCount = positions.length;
  for (let stack = paused.asyncStackTrace; stack; stack = stack.parent) positions.push(...stack.callFrames);
  const places = positions.map((position) => ({
    ...scripts.toSource(position),
    script: scripts.get(position.scriptId),
  }));
  const innermost = places.findIndex(({ own }) => own);
  const isPredicted = paused.data?.uncaught === true;
  if (innermost < 0 || innermost >= liveCount) return isPredicted;

  if (!isPredicted) {
    // A library that throws may well catch for itself. An assertion, or Node's own check of a call, does not.
    const { type } = thrownBy(paused);
    const inner = places.slice(0, innermost);
    const isForCaller = /Assertion/.test(type) || inner.every(({ file }) => /^node:(?!internal\/modules)/.test(file));
    const outer = places.slice(innermost);
    const caller = outer.find(
      ({ own, file }) => !own && !/^node:(?:internal\/)?(?:async_hooks|process\/task)/.test(file),
    );
    const isTopLevel = caller
      ? testRunner.test(caller.file) || moduleLoader.test(caller.file)
      : outer.at(-1)?.script?.isModule;
    if (!isForCaller || !isTopLevel) return false;
  }
  const own = new Map(places.filter((place) => place.own).map((place) => [`${place.file}:${place.line}`, place]));
  for (const { file, line, column } of [...own.values()].slice(0, 30)) {
    const text = await textOrEmpty(file);
    const point = { row: line - 1, column: column - 1 };
    if (await withSyntaxTree(file, text, (root) => isGuarded(root.descendantForPosition(point)))) return false;
  }
  return true;
}
