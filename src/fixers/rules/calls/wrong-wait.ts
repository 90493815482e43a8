import { descendantsOf, field } from '../../../languages/nodes';
import { readCall } from '../code/calls';
import { fillForm, insertAfter, replaceNode } from '../code/node-edits';
import { functionAround, isAsync, nodesAtLine, standsAlone } from '../code/syntax';
import type { GuessingRule } from '../rule';
import { inPlaces } from '../wording';

/** A coroutine starts a second event loop, where it should wait. */
export const nestedLoop: GuessingRule = async ({ failure, flow, file }) => {
  const isNested = /cannot be called from a running event loop|event loop is already running/.test(failure.message);
  const code = isNested ? await flow.trees.of(file) : undefined;
  const edits = descendantsOf(code?.root, 'call').flatMap((node) => {
    const { callee, positional, keywords } = readCall(node);
    const holder = functionAround(node);
    const isRun = /^asyncio\.run$|\.run_until_complete$/.test(callee.text) && keywords.size === 0;
    const form = standsAlone(node) ? 'await $1' : '(await $1)';
    return (isRun && holder && isAsync(holder) && fillForm(form, node, undefined, positional)) || [];
  });
  const rootCause = `The event loop is running already, so a coroutine must use \`await\`${inPlaces(edits.length)}.`;
  return edits.length > 0 ? { rootCause, edits } : undefined;
};

/** A function of `fs` or `dns` that takes a callback is awaited. Its twin in `promises` is meant. */
export const awaitedCallback: GuessingRule = async ({ failure, flow, file, line }) => {
  const isPossible = /"(?:cb|callback)" argument must be of type function/.test(failure.message);
  const code = isPossible ? await flow.trees.of(file) : undefined;
  if (!code || nodesAtLine(code, line, 'await_expression').length === 0) return undefined;
  const calls = descendantsOf(code.root, 'await_expression').flatMap(({ lastChild }) =>
    lastChild?.type === 'call_expression' ? [readCall(lastChild).callee] : [],
  );
  const twins = file.imports.filter(({ module }) => /^(?:node:)?(?:fs|dns)$/.test(module));
  const whole = calls
    .filter(({ text }) => !text.endsWith('Sync'))
    .flatMap((callee) => field(callee, 'object') ?? [])
    .filter(({ text }) => twins.some(({ local, imported }) => local === text && imported !== 'promises'));
  const rootCause = 'The awaited function takes a callback. The one that gives a promise is in `promises`.';
  if (whole.length > 0)
    return { guesses: [{ rootCause, edits: whole.map((node) => insertAfter(node, '.promises')) }], isLikely: true };
  // Names that are taken one by one can all move only if each is awaited.
  const isAwaited = twins.every(({ local }) => calls.some(({ text }) => text === local));
  const sources = descendantsOf(code.root, 'string_fragment').filter(({ text, startPosition }) =>
    twins.some(({ module, end }) => module === text && end === startPosition.row + 1),
  );
  return isAwaited
    ? { guesses: [{ rootCause, edits: sources.map((node) => replaceNode(node, `${node.text}/promises`)) }] }
    : undefined;
};
