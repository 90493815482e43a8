import { branchOf } from './conditions';
import { isCall, isFunction, isJump, isName, isReturn, isStatement, statementsIn } from './kinds';
import type { Node } from './node';
import { isBlank, isConstant, isString, numberOf } from './values';

/**
 * What some statements amount to. `nothing`: they at most log and leave. `fallback`: they supply a value without
 * working it out. `fails`: they raise or exit with an error.
 */
export type Effect = 'nothing' | 'fallback' | 'work' | 'fails';

const logCall =
  /^(print|pprint|e?print(ln)?!|console\.\w+|(\w+\.)*_?(log|logger|logging|LOG|LOGGER)\.\w+|log|debug|warn|warnings\.warn|traceback\.print_\w+|(sys|process)\.std(err|out)\.write|fmt\.F?[Pp]rint\w*|System\.(out|err)\.print\w*|\w+\.printStackTrace|(time\.)?sleep)$/;
const exitCall =
  /^((sys\.|os\._)?exit|_exit|quit|SystemExit|(process|Deno)\.(exit|reallyExit)|os\.Exit|System\.exit|Runtime\.getRuntime\(\)\.(halt|exit)|(std::)?process::exit)$/;
const raisingCall = /^(panic!?|log\.(Fatal|Panic)\w*|unreachable!|bail!|reject|Promise\.reject)$/;

export function isLog(node: Node): boolean {
  return logCall.test(node.callee);
}

/** Whether `node` ends the program, or sets its status, as a success or as a failure. */
export function exitOf(node: Node): 'success' | 'failure' | 'computed' | undefined {
  if (node.type === 'raise_statement' && node.children[0]?.text === 'SystemExit') return 'success';
  const { assignment } = node;
  const setsStatus = assignment?.target.text === 'process.exitCode';
  if (!setsStatus && !exitCall.test(node.callee)) return undefined;
  const status = setsStatus ? assignment.value : node.arguments[0];
  if (!status || isBlank(status) || /^os\.EX_OK$|SUCCESS$/.test(status.text)) return 'success';
  return isConstant(status) || status.type === 'string' ? 'failure' : 'computed';
}

/** `return 1` in `main`. */
export function returnsErrorStatus(node: Node): boolean {
  return (
    isReturn(node) && node.scope.definedName === 'main' && node.children.some((value) => (numberOf(value) ?? 0) > 0)
  );
}

export function isRaise(node: Node): boolean {
  if (node.type === 'raise_statement') return !node.walk().some((part) => exitOf(part) === 'success');
  return node.type === 'throw_statement' || raisingCall.test(node.callee);
}

export function isAssertion(node: Node): boolean {
  if (node.type === 'assert_statement') return true;
  return /^((self|console|t|chai)\.)?(debug_)?(assert|expect\b|invariant)/.test(node.callee);
}

export function fails(node: Node): boolean {
  return isRaise(node) || exitOf(node) === 'failure';
}

/** Whether the code after `statement` is never reached. */
export function leaves(statement: Node): boolean {
  const exits = (isCall(statement) || statement.type === 'raise_statement') && statement.walk().some(exitOf);
  return isJump(statement) || isRaise(statement) || exits;
}

function valueEffect(value: Node): Effect {
  if (fails(value)) return 'fails';
  const isMessage = value.type === 'unary_expression' && value.tokens[0] === 'void';
  return isConstant(value) || isName(value) || isMessage ? 'fallback' : 'work';
}

function statementEffect(statement: Node): Effect {
  if (fails(statement)) return 'fails';
  const [value] = statement.children;
  if (isReturn(statement) && value) return isLog(value) ? 'nothing' : valueEffect(value);
  if (leaves(statement) || isLog(statement) || exitOf(statement) === 'success') return 'nothing';
  if (/^(pass_statement|empty_statement|ellipsis|update_expression|inc_statement)$/.test(statement.type))
    return 'nothing';
  if ((isString(statement) && isStatement(statement)) || (statement.tokens[0] === 'void' && value && !isCall(value)))
    return 'nothing';
  const { assignment } = statement;
  if (assignment)
    return statement.type.startsWith('augmented') && isConstant(assignment.value)
      ? 'nothing'
      : valueEffect(assignment.value);
  const branch = branchOf(statement);
  if (branch) return effectOf([...branch.whenTrue, ...branch.whenFalse]);
  return valueEffect(statement);
}

export function effectOf(statements: readonly Node[]): Effect {
  const effects = statements.map(statementEffect);
  return (['fails', 'work', 'fallback'] as const).find((effect) => effects.includes(effect)) ?? 'nothing';
}

export function doesNoWork(statements: readonly Node[]): boolean {
  return ['nothing', 'fallback'].includes(effectOf(statements));
}

/** A function that computes nothing: its body is empty, logs, or hands back a constant or an argument. */
export function isStub(node: Node): boolean {
  return isFunction(node) && doesNoWork(statementsIn(node.child('body')));
}
