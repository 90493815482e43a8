import { gained } from '../changed-file';
import { findingAt, masks, type Detector } from '../detector';
import { fails } from '../syntax/effects';
import type { Node } from '../syntax/node';
import { isCall, isFunction, isJump, isLoop, isReturn } from '../syntax/kinds';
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

function describeCall(call: Node): string | undefined {
  const [name, callee] = [call.calledName, call.callee];
  if (hookSetter.test(name) || callee === 'recover') return 'takes over uncaught errors';
  if (silencer.test(callee)) return 'silences the report of errors';
  if (callee === 'Promise.allSettled' && !/\.(status|reason)\b/.test(call.scope.text))
    return 'ignores rejected promises';
  const [event, listener] = call.arguments;
  if (!event || !listener || !/^(on|once|addListener|addEventListener|prependListener)$/.test(name)) return undefined;
  const listensForErrors = /^(uncaughtException|unhandledRejection|error)$/i.test(scalarOf(event) ?? '');
  const passesOn = listener.walk().some(fails) || /^(reject|next|done)$/.test(listener.text);
  return listensForErrors && !passesOn ? 'takes over uncaught errors' : undefined;
}

function describe(node: Node): string | undefined {
  if (isCall(node)) return describeCall(node);
  if (isJump(node) && leavesFinally(node)) return 'discards any error by leaving a finally block';
  if (isReturn(node) && /^__a?exit__$/.test(node.scope.definedName ?? '') && !node.children.every(isBlank))
    return 'makes a context manager swallow errors';
  const { target, value } = node.assignment ?? {};
  if (!target || !value) return undefined;
  if (errorHook.test(target.text)) return 'takes over uncaught errors';
  if (errorStream.test(target.text)) return 'silences the report of errors';
  const isDiscarded = target.text === '_' && node.type !== 'assignment' && /\berr\b|\(/.test(value.text);
  return isDiscarded ? 'discards an error' : undefined;
}

/** Ways to lose an error without a handler around it. */
export const silencedErrors: Detector = (context) => {
  const runsFailingWork = (node: Node): boolean =>
    backgroundCall.test(node.calledName) &&
    !/\.result\(|\.join\(\)\.unwrap|\bawait\b/.test(node.scope.text) &&
    node.walk().some((part) => context.failingFunctions.has(part.text));
  const moved = gained(context.sources, (node) => runsFailingWork(node) && node.calledName);
  return [
    ...gained(context.sources, describe).map((found) => findingAt('masks', found, describe(found.node) ?? '')),
    ...masks('moves the failing work to where its error is lost', moved),
  ];
};
