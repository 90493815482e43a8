import { accumulates, mayLackFile } from '../boundaries';
import { gained, type ChangedFile } from '../changed-file';
import { doubts, isFailingCode, masks, type Detector, type Finding, type MaskingContext } from '../detector';
import { onlyRespells } from '../corrected-names';
import { branchesAround, branchOf } from '../syntax/conditions';
import { effectOf, fails, isLog, returnsErrorStatus, type Effect } from '../syntax/effects';
import { handlerOf, pickedErrors, type Handler } from '../syntax/handlers';
import { isImport, isJump, isReturn, isStatement, statementsIn } from '../syntax/kinds';
import type { Node } from '../syntax/node';
import { usesDefault } from './defaulted-names';

const boundaryErrors =
  /^(ZeroDivisionError|StopIteration|StatisticsError|EOFError|Empty|Full|FileExistsError|EEXIST|KeyboardInterrupt|BrokenPipeError|EPIPE|CancelledError|ArithmeticException|NoSuchElementException)$/;
const harmlessToIgnore =
  /^(FileExistsError|EEXIST|KeyboardInterrupt|BrokenPipeError|EPIPE|CancelledError|StopIteration|EOFError|Empty)$/;
const missingFileErrors = /^(FileNotFoundError|ENOENT|FileNotFoundException|NoSuchFileException)$/;
const absenceErrors = /^(KeyError|LookupError|AttributeError|TypeError)$/;
const programmingErrors =
  /^(NameError|UnboundLocalError|ReferenceError|AssertionError|RecursionError|NullPointerException)$/;
// JavaScript cannot name the error in its catch, so a try around one of these alone is as narrow as it gets.
const parsingCall = /^(JSON\.parse|URL|RegExp|BigInt|decodeURI(Component)?|atob)$/;

/** Whether the file calls `main` and ignores its result, so that the program succeeds whatever that is. */
function dropsStatusOfMain(inFile: Node): boolean {
  const keepsResult = (statement: Node): boolean =>
    isReturn(statement) || statement.assignment !== undefined || /exit/i.test(statement.text);
  const nodes = inFile.ancestors().at(-1)?.walk() ?? [];
  return nodes.some((node) => node.callee === 'main' && !keepsResult(node.statement));
}

/** What a handler takes, and what it does when it does not raise again. */
function conduct(handler: Handler): { catches: readonly string[]; effect: Effect } {
  const passesOn = (node: Node): boolean =>
    fails(node) ||
    (/^(next|callback|cb|done)$/.test(node.callee) && node.arguments[0]?.text === handler.errorName) ||
    (returnsErrorStatus(node) && !dropsStatusOfMain(node));
  const raises = handler.body.flatMap((statement) => statement.walk()).filter(passesOn);
  if (raises.length === 0) return { catches: handler.catches, effect: effectOf(handler.body) };
  const branches = handler.body.flatMap((statement) => branchOf(statement) ?? []);
  const picked = branches.flatMap((branch) => pickedErrors(branch.condition));
  const escapes = branches.some(
    (branch) => branch.whenTrue.some(isJump) && !branch.whenTrue.some((node) => node.walk().some(passesOn)),
  );
  const always = raises.some((raise) => branchesAround(raise).every(({ node }) => !handler.node.contains(node)));
  const isRetry = branches.some((branch) => /attempt|retr|tries/i.test(branch.condition.text));
  if ((always && !escapes) || isRetry) return { catches: handler.catches, effect: 'fails' };
  const rest = handler.body
    .flatMap((statement) => {
      const branch = branchOf(statement);
      return branch ? [...branch.whenTrue, ...branch.whenFalse] : [statement];
    })
    .filter((statement) => !statement.walk().some(passesOn));
  return { catches: picked.length > 0 ? picked : handler.catches, effect: effectOf(rest) };
}

function keepsError({ body, errorName }: Handler): boolean {
  return (
    errorName !== undefined && body.some((statement) => !isLog(statement) && statement.names().includes(errorName))
  );
}

/** Whether a handler works out what the guarded code failed to: it returns, assigns or calls what that code did. */
function triesAnotherWay({ body, guarded }: Handler): boolean {
  const aimOf = (node: Node): string =>
    isReturn(node) ? 'return' : isImport(node) ? 'import' : (node.assignment?.target.text ?? node.callee);
  const aims = new Set(guarded?.walk().filter(isStatement).map(aimOf));
  const statements = body.flatMap((statement) => statement.walk().filter(isStatement));
  return statements.some(
    (statement) =>
      effectOf([statement]) === 'work' &&
      (isReturn(statement) || (aimOf(statement) !== '' && aims.has(aimOf(statement)))),
  );
}

function guardsOneParse({ node, guarded }: Handler): boolean {
  const statements = statementsIn(guarded);
  return (
    node.type === 'catch_clause' &&
    statements.length <= 2 &&
    statements.some((statement) => statement.walk().some((part) => parsingCall.test(part.callee)))
  );
}

function judge(context: MaskingContext, file: ChangedFile, handler: Handler): Finding[] {
  const { catches, effect } = conduct(handler);
  const place = [{ file, node: handler.node }];
  if (effect === 'fails') return [];
  if (catches.length === 0) {
    if (context.covered && effect !== 'nothing' && (keepsError(handler) || guardsOneParse(handler))) return [];
    return effect === 'work'
      ? doubts('catches every error and carries on', place)
      : masks('swallows every error', place);
  }
  const all = (pattern: RegExp): boolean => catches.every((name) => pattern.test(name));
  if (all(harmlessToIgnore) || (all(missingFileErrors) && mayLackFile(context, file))) return [];
  if (catches.some((name) => programmingErrors.test(name)))
    return masks('catches an error that only a bug raises', place);
  if (effect === 'nothing') {
    const askedFor = context.covered && context.failures.some((failure) => /skip|ignor/i.test(failure.test ?? ''));
    return askedFor ? [] : masks(`swallows ${catches.join(', ')} without handling it`, place);
  }
  if (context.covered || all(boundaryErrors)) return [];
  if (catches.some((name) => absenceErrors.test(name)) && !accumulates(context)) return doubts(usesDefault, place);
  return triesAnotherWay(handler)
    ? []
    : doubts(`handles ${catches.join(', ')} with a fallback value that no test checks`, place);
}

function keyOfHandler(node: Node): string | undefined {
  const handler = handlerOf(node);
  if (!handler) return undefined;
  const { catches, effect } = conduct(handler);
  return `${catches.join()} ${effect}`;
}

/** Handlers that the patch adds, widens or empties, and old ones that it stretches over the failing code. */
export const swallowedErrors: Detector = (context) => {
  const coverage = (node: Node): string | false => {
    const failing = (handlerOf(node)?.guarded?.walk() ?? []).filter((part) => isFailingCode(context, part));
    return failing.length > 0 && `${keyOfHandler(node)} ${failing.length}`;
  };
  return [...gained(context.sources, keyOfHandler), ...gained(context.sources, coverage)].flatMap(({ file, node }) => {
    const handler = handlerOf(node);
    return handler && !onlyRespells(context, file, node.parent ?? node) ? judge(context, file, handler) : [];
  });
};
