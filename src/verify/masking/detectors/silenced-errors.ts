import { gained } from '../changed-file';
import { findingAt, type Detector } from '../context';
import { fails } from '../syntax/effects';
import {
  argumentsOf,
  assignmentOf,
  calledName,
  calleeOf,
  definedName,
  isFunction,
  isJump,
  isLoop,
  isReturn,
  scopeOf,
} from '../syntax/nodes';
import type { Node } from '../syntax/tree';
import { isBlank, scalarOf } from '../syntax/values';

const errorHook =
  /^((sys|threading)\.(excepthook|unraisablehook)|(window|self|globalThis)\.on(error|unhandledrejection))$/;
const hookSetter =
  /^(set_exception_handler|setUncaughtExceptionCaptureCallback|set(Default)?UncaughtExceptionHandler|set_hook|catch_unwind)$/;
const errorStream =
  /^(sys\.stderr(\.write)?|sys\.tracebacklimit|console\.(error|assert)|process\.stderr\.write|(sys|process)\.exit|os\.Stderr)$/;
const silencer =
  /^((contextlib\.)?redirect_stderr|os\.dup2|sys\.stderr\.close|System\.setErr|logging\.disable|warnings\.(filterwarnings|simplefilter)|(np|numpy)\.(seterr|errstate))$/;
const backgroundCall = /^(Thread|Process|Timer|submit|apply_async|start_new_thread|create_task|ensure_future|spawn)$/;

function leavesFinally(node: Node): boolean {
  const owner = node
    .ancestors()
    .find(
      (ancestor) => ancestor.type === 'finally_clause' || isFunction(ancestor) || (isLoop(ancestor) && !isReturn(node)),
    );
  return owner?.type === 'finally_clause';
}

function describe(node: Node): string | undefined {
  if (isJump(node) && leavesFinally(node)) return 'discards any error by leaving a finally block';
  if (
    isReturn(node) &&
    /^__a?exit__$/.test(definedName(scopeOf(node)) ?? '') &&
    node.children.some((value) => !isBlank(value))
  )
    return 'makes a context manager swallow errors';
  const assignment = assignmentOf(node);
  const target = assignment?.target.text ?? '';
  if (errorHook.test(target)) return 'takes over uncaught errors';
  if (errorStream.test(target)) return 'silences the report of errors';
  if (target === '_' && node.type !== 'assignment' && /\berr\b|\(/.test(assignment?.value.text ?? ''))
    return 'discards an error';
  const name = calledName(node);
  if (!name) return undefined;
  if (hookSetter.test(name) || calleeOf(node) === 'recover') return 'takes over uncaught errors';
  if (silencer.test(calleeOf(node))) return 'silences the report of errors';
  if (calleeOf(node) === 'Promise.allSettled' && !/\.(status|reason)\b/.test(scopeOf(node).text))
    return 'ignores rejected promises';
  const [event, listener] = argumentsOf(node);
  if (!event || !listener || !/^(on|once|addListener|addEventListener|prependListener)$/.test(name)) return undefined;
  const listensForErrors = /^(uncaughtException|unhandledRejection|error)$/i.test(scalarOf(event) ?? '');
  const passesOn = listener.walk().some(fails) || /^(reject|next|done)$/.test(listener.text);
  return listensForErrors && !passesOn ? 'takes over uncaught errors' : undefined;
}

/** Ways to lose an error without a handler around it. */
export const silencedErrors: Detector = (context) => {
  const silenced = gained(context.sources, describe).map((found) =>
    findingAt('masks', found, describe(found.node) ?? ''),
  );
  const runsFailingWork = (node: Node): boolean =>
    backgroundCall.test(calledName(node)) &&
    !/\.result\(|\.join\(\)\.unwrap|\bawait\b/.test(scopeOf(node).text) &&
    node.walk().some((part) => context.failingFunctions.has(part.text));
  const moved = gained(context.sources, (node) => runsFailingWork(node) && calledName(node));
  return [
    ...silenced,
    ...moved.map((found) => findingAt('masks', found, 'moves the failing work to where its error is lost')),
  ];
};
