import { childrenOf, descendantsOf, field, isField } from '../../../context/code/nodes';
import type { SyntaxNode } from '../../../system/syntax';
import { callsNamed, readCall } from '../code/calls';
import { lookupTypes } from '../code/lookups';
import { callTypes, definedName, functionAround, isAsync, lastName, nodesAtLine } from '../code/syntax';
import { codeOf, identityOf, insertAfter, insertBefore, nodeAt, occurrenceOf } from '../code/trees';
import { codesToSweep } from '../codes-around';
import { ofKind } from '../flow/values';
import { missesOf } from '../members/find-miss';
import { suspectsOf } from '../members/suspects';
import type { FileEdit, Rule, RuleInput } from '../rule';
import { scopeOf } from '../scopes/scopes';
import { inPlaces } from '../spelling/weigh';

const mostCalls = 150;
const misplacedAwait =
  /^await is only valid in async|^Unexpected (?:reserved word|identifier)|^missing \) after argument|^Missing \} in template|^'await' (?:outside async|expressions are only allowed within async)/;

/** A promise or a coroutine is used as if it were its result. */
export const missingAwait: Rule = async (input) => {
  const { flow } = input;
  for (const failing of await unawaitedCalls(input)) {
    const { name } = readCall(failing);
    const cause = `\`${name}\` gives a ${codeOf(failing).isPython ? 'coroutine' : 'promise'}`;
    if (usesOf(failing).some(isWaitedFor)) continue;
    const first = await addAwait(input, failing);
    if (!first) return { rootCause: `${cause}, and the code that needs its result is not async.`, choices: [] };

    // The same function everywhere, and any other near the failure.
    const { around, farther } = await codesToSweep(input, codeOf(failing), name);
    const elsewhere = farther.flatMap((code) => callsNamed(code, name).map(({ node }) => node));
    const others = [...elsewhere, ...around.flatMap(({ root }) => descendantsOf(root, ...callTypes))].filter((node) => {
      const uses = node.equals(failing) || !canAwait(node) ? [] : usesOf(node);
      return uses.some(needsResult) && !uses.some(isWaitedFor);
    });
    const edits = [first];
    for (const node of others.slice(0, mostCalls)) {
      const values = await flow.valuesOf(node);
      if (values.length > 0 && values.every(({ kind }) => kind === 'promise')) edits.push(awaitEdits(node));
    }
    return { rootCause: `${cause}, so its result needs \`await\`${inPlaces(edits.length)}.`, edits: edits.flat() };
  }
  return undefined;
};

/** `await` in a function that is not marked `async`. */
export const awaitOutsideAsync: Rule = async (input) => {
  const { failure, flow, file, line } = input;
  const code = misplacedAwait.test(failure.message) ? await flow.trees.of(file) : undefined;
  const [node] = code ? nodesAtLine(code, line, 'await', 'await_expression') : [];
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
  return [
    ...new Map(calls.filter(({ type }) => callTypes.includes(type)).map((call) => [identityOf(call), call])).values(),
  ];
}

/** The call itself, or the reads of the variable that it is assigned to. */
function usesOf(call: SyntaxNode): SyntaxNode[] {
  const isAssigned = /^(?:assignment(?:_expression)?|variable_declarator)$/.test(call.parent?.type ?? '');
  const target = isAssigned ? (field(call.parent, 'left') ?? field(call.parent, 'name')) : undefined;
  const variable = target?.type === 'identifier' ? occurrenceOf(target) : undefined;
  if (!variable) return [call];
  const code = codeOf(call);
  const home = scopeOf(variable.name, variable.scope);
  return code.occurrences
    .filter(
      ({ name, scope, binding, start }) =>
        name === variable.name && !binding && start > call.endIndex && scopeOf(name, scope) === home,
    )
    .map((use) => nodeAt(code, use));
}

function isWaitedFor({ parent }: SyntaxNode): boolean {
  if (parent?.type === 'parenthesized_expression') return isWaitedFor(parent);
  return (
    /^await/.test(parent?.type ?? '') ||
    (parent?.type === 'member_expression' && /^(?:then|catch|finally)$/.test(lastName(parent)))
  );
}

/** A promise may be passed on or left to run, but not taken apart, tested or printed. A coroutine that is dropped never runs. */
function needsResult(node: SyntaxNode): boolean {
  const { parent } = node;
  const type = parent?.type ?? '';
  if (!parent) return false;
  if (type === 'parenthesized_expression')
    return /^(?:if|while)_statement$/.test(parent.parent?.type ?? '') || needsResult(parent);
  if (type === 'expression_statement' || type === 'return_statement') return codeOf(node).isPython;
  if (/^(?:arguments|argument_list)$/.test(type))
    return /^(?:print|len|sum|sorted|str|list|int|float|round|bool|min|max|enumerate|json\.dumps|.*\.(?:format|join)|String|Number|Math\.\w+|console\.log|JSON\.stringify|Object\.\w+|assert\.\w*[eE]qual)$/.test(
      field(parent.parent, 'function')?.text ?? '',
    );
  if (/^(?:assignment|variable_declarator)$/.test(type))
    return childrenOf(parent)[0]?.type.includes('pattern') ?? false;
  if (/^(?:\?\?|\|\||&&)$/.test(field(parent, 'operator')?.text ?? '')) return needsResult(parent);
  const isOperand =
    /_operator$|^(?:augmented_assignment\w*|unary_expression|interpolation|template_substitution|spread_element|for_(?:in_)?(?:statement|clause)|assert_statement)$/.test(
      type,
    );
  return (
    (isOperand && !parent.text.startsWith('void')) ||
    isField(node, 'condition') ||
    (lookupTypes.includes(type) && !callTypes.includes(type))
  );
}

function canAwait(node: SyntaxNode): boolean {
  const holder = functionAround(node);
  const { isPython, file, root } = codeOf(node);
  if (holder) return isAsync(holder);
  return (
    !isPython &&
    (/\.m[jt]s$/.test(file.path) || childrenOf(root).some(({ type }) => /^(?:import|export)_statement$/.test(type)))
  );
}

function awaitEdits(call: SyntaxNode): FileEdit[] {
  const isReceiver =
    /^(?:attribute|member_expression|subscript(?:_expression)?)$/.test(call.parent?.type ?? '') &&
    call.parent?.startIndex === call.startIndex;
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
  const isTest = holder.parent?.type === 'arguments' && /^(?:test|it)\b/.test(holder.parent.parent?.text ?? '');
  const name = isTest ? undefined : definedName(holder);
  const callers =
    name === undefined ? [] : (await flow.trees.mentioning(code, name)).flatMap((other) => callsNamed(other, name));
  const isLast = ({ node }: { node: SyntaxNode }): boolean =>
    node.parent?.type === 'expression_statement' && node.parent.id === childrenOf(codeOf(node).root).at(-1)?.id;
  const isScheduled = ({ parent }: SyntaxNode): boolean =>
    /^(?:asyncio\.\w+|\w+\.run_until_complete)$/.test(field(parent?.parent, 'function')?.text ?? '');
  const isFree = ({ node }: { node: SyntaxNode }): boolean =>
    isWaitedFor(node) || (code.isPython ? isScheduled(node) : isLast({ node }));
  return isTest || (callers.length > 0 && callers.every(isFree));
}
