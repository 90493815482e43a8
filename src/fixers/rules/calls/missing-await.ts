import { callTypes, isKind, nodeTypes } from '../../../languages';
import { childrenOf, descendantsOf, field, spanOf } from '../../../languages/nodes';
import { distinctBy } from '../../../system/lists';
import type { SyntaxNode } from '../../../languages/syntax';
import { callsInProject, callsNamed, callTaking, readCall, type CallSite } from '../code/calls';
import { insertAfter, insertBefore } from '../code/node-edits';
import { canAwait, definedName, functionAround, isAsync, isWholeStatement, nodesAtLine } from '../code/syntax';
import { codeOf, identityOf } from '../code/trees';
import { codesToSweep } from '../codes-around';
import { ofKind } from '../flow/values';
import { missesOf } from '../members/find-miss';
import { suspectsOf } from '../members/suspects';
import type { FileEdit, Rule, RuleInput } from '../rule';
import { inPlaces } from '../wording';
import { isWaitedFor, promiseUses } from './promise-uses';

const mostCalls = 300;
const misplacedAwait =
  /^await is only valid in async|^Unexpected (?:reserved word|identifier)|^missing \) after argument|^Missing \} in template|^'await' (?:outside async|expressions are only allowed within async)/;

/** A promise or a coroutine is used as if it were its result. */
export const missingAwait: Rule = async (input) => {
  const { flow } = input;
  for (const failing of await unawaitedCalls(input)) {
    const { name } = readCall(failing);
    const cause = `\`${name}\` gives a ${codeOf(failing).isPython ? 'coroutine' : 'promise'}`;
    if ((await promiseUses(flow, failing)).has('waited')) continue;
    const first = await addAwait(input, failing);
    if (!first) return { rootCause: `${cause}, and the code that needs its result is not async.`, choices: [] };

    const { sure, doubtful } = await otherCalls(input, failing);
    const edits = [...first, ...sure.flat()];
    const [doubt] = doubtful;
    if (!doubt) return { rootCause: `${cause}, so its result needs \`await\`${inPlaces(sure.length + 1)}.`, edits };
    const place = `${codeOf(doubt).file.path}:${spanOf(doubt).start}`;
    const more = doubtful.filter(canAwait).flatMap(awaitEdits);
    return {
      rootCause: `${cause}, so its result needs \`await\`. The call at ${place} may need it too, though it would raise no error.`,
      choices: [
        ...(more.length > 0 ? [{ label: 'Await there too', edits: [...edits, ...more] }] : []),
        { label: 'Leave that call as it is', edits },
      ],
    };
  }
  return undefined;
};

/** The same function's other calls everywhere, and any near the failure, that lack `await` or may do. */
async function otherCalls(
  input: RuleInput,
  failing: SyntaxNode,
): Promise<{ sure: FileEdit[][]; doubtful: SyntaxNode[] }> {
  const { flow } = input;
  const { name } = readCall(failing);
  const { around, farther } = await codesToSweep(input, codeOf(failing), name);
  const same = [...around, ...farther].flatMap((code) => callsNamed(code, name).map(({ node }) => node));
  const isSame = (node: SyntaxNode): boolean => same.some((other) => other.equals(node));
  const near = around
    .flatMap(({ root }) => descendantsOf(root, ...callTypes))
    .filter((node) => canAwait(node) && !isSame(node));
  const isLeftToRun = (node: SyntaxNode): boolean =>
    !codeOf(node).isPython && isWholeStatement(node) && !(isSame(node) && canAwait(node) && isFollowed(node));
  const calls = [...same, ...near].filter((node) => !node.equals(failing) && !isWaitedFor(node) && !isLeftToRun(node));
  const sure: FileEdit[][] = [];
  const doubtful: SyntaxNode[] = [];
  for (const node of calls.slice(0, mostCalls)) {
    const values = await flow.valuesOf(node);
    if (values.length === 0 || values.some(({ kind }) => kind !== 'promise')) continue;
    const uses = await promiseUses(flow, node);
    if (uses.has('waited')) continue;
    // A promise that is tested and then stored may be meant for a cache of work in flight.
    const isNeeded = uses.has('needed') || (uses.has('tested') && !uses.has('stored'));
    const edits = isNeeded ? await addAwait(input, node) : undefined;
    if (edits) sure.push(edits);
    else if (isSame(node) && (isNeeded || uses.has('tested') || uses.has('lost') || uses.has('dropped')))
      doubtful.push(node);
  }
  return { sure, doubtful };
}

/** Whether its function goes on after a call, and so may count on what the call does. */
function isFollowed(call: SyntaxNode): boolean {
  const body = field(functionAround(call), 'body') ?? codeOf(call).root;
  return (childrenOf(body).at(-1)?.startIndex ?? 0) >= call.endIndex;
}

/** `await` in a function that is not marked `async`. */
export const awaitOutsideAsync: Rule = async (input) => {
  const { failure, flow, file, line } = input;
  const code = misplacedAwait.test(failure.message) ? await flow.trees.of(file) : undefined;
  const [node] = nodesAtLine(code, line, ...nodeTypes('await'));
  const holder = node && functionAround(node);
  if (!holder || isAsync(holder) || !(await mayBecomeAsync(input, holder))) return undefined;
  const start = field(holder, 'name')?.type === 'property_identifier' ? field(holder, 'name') : holder;
  return {
    rootCause: `\`${definedName(holder) ?? 'The function'}\` uses \`await\`, so it must be \`async\`.`,
    edits: [insertBefore(start ?? holder, 'async ')],
  };
};

async function unawaitedCalls(input: RuleInput): Promise<SyntaxNode[]> {
  const { failure } = input;
  const isPython = failure.language === 'python';
  if (isPython && !/coroutine|_GatheringFuture|await wasn't used with future/.test(failure.message)) return [];
  const held = (await missesOf(input)).flatMap(({ holders }) => holders);
  const isSaid = isPython || /\bPromise\b|\bNaN\b|is not iterable/.test(failure.message);
  const used = isSaid
    ? (await suspectsOf(input)).filter(({ node }) => !isWaitedFor(node)).flatMap(({ values }) => values)
    : [];
  const calls = ofKind([...held, ...used], 'promise').map(({ call }) => call);
  return distinctBy(calls, identityOf).filter(({ type }) => callTypes.includes(type));
}

function awaitEdits(call: SyntaxNode): FileEdit[] {
  const isReceiver = isKind(call.parent, 'member', 'subscript') && call.parent?.startIndex === call.startIndex;
  return isReceiver ? [insertBefore(call, '(await '), insertAfter(call, ')')] : [insertBefore(call, 'await ')];
}

async function addAwait(input: RuleInput, call: SyntaxNode): Promise<FileEdit[] | undefined> {
  if (canAwait(call)) return awaitEdits(call);
  const holder = functionAround(call);
  const code = codeOf(call);
  if (!holder || code.isPython || holder.type === 'method_definition' || field(holder, 'return_type')) return undefined;
  return (await mayBecomeAsync(input, holder)) ? [insertBefore(holder, 'async '), ...awaitEdits(call)] : undefined;
}

/** No caller would notice: it is a test, a `main` that is called last, or a function that every caller waits for. */
async function mayBecomeAsync({ flow }: RuleInput, holder: SyntaxNode): Promise<boolean> {
  const code = codeOf(holder);
  const isTest = /^(?:test|it)\b/.test(callTaking(holder)?.callee.text ?? '');
  const name = isTest ? undefined : definedName(holder);
  const callers = name === undefined ? [] : await callsInProject(flow.trees, code, name);
  const isLast = (node: SyntaxNode): boolean =>
    isWholeStatement(node) && node.parent?.id === childrenOf(codeOf(node).root).at(-1)?.id;
  const isScheduled = (node: SyntaxNode): boolean =>
    /^(?:asyncio\.\w+|\w+\.run_until_complete)$/.test(callTaking(node)?.callee.text ?? '');
  const isFree = ({ node }: CallSite): boolean =>
    isWaitedFor(node) || (code.isPython ? isScheduled(node) : isLast(node));
  return isTest || (callers.length > 0 && callers.every(isFree));
}
