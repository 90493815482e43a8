import type { Pause, RawValue, RawVariable, PausedScope } from '../backend';
import { mostFrames } from '../dap/frames';
import type { Debuggee } from '../debuggee';
import { evaluationFailed, evaluationTimedOut } from '../errors';
import { RefusedError } from '../replies';
import { late, withTimeLimit } from '../../system/waiting';
import { evaluationSchema, type CallFrame, type RemoteObject, type Send } from './protocol';
import type { Scripts } from './scripts';
import { describe, describeDeeply, readProperties, toValue, toVariables } from './values';

export interface FrameSource {
  readonly send: Send;
  readonly scripts: Scripts;
  /** The globals that were there before any of the user's code ran. */
  readonly builtIns: ReadonlySet<string>;
  readonly debuggee: Debuggee;
}

const wrapperNames = /^(?:exports|require|module|__filename|__dirname|jest)$/;
const toolNames =
  /^(?:__(?:vi|tracefix|name$|defProp|getOwnProp|hasOwnProp|copyProps|toCommonJS|toESM|export$|create$|getProtoOf)|Symbol\()/i;
const testGlobals = /^(?:[fx]?(?:describe|it|test)|expect|(?:before|after)(?:Each|All))$/;
const graceMs = 5000;

type FrameScope = CallFrame['scopeChain'][number];

/** A CommonJS module is a function without a name that starts with the file. */
function isFileScope({ type, name, startLocation }: FrameScope): boolean {
  const isWrapper = !name && startLocation?.lineNumber === 0 && (type === 'closure' || type === 'local');
  return type === 'module' || type === 'script' || isWrapper;
}

/** An inner name hides an outer one. */
async function readScopes({ send }: FrameSource, scopes: readonly FrameScope[]): Promise<RawVariable[]> {
  const variables = new Map<string, RawVariable>();
  for (const scope of scopes) {
    for (const variable of toVariables(send, await readProperties(send, scope.object))) {
      const isAdded = toolNames.test(variable.name) || (isFileScope(scope) && wrapperNames.test(variable.name));
      if (!isAdded && !variables.has(variable.name)) variables.set(variable.name, variable);
    }
  }
  return [...variables.values()];
}

async function evaluate(source: FrameSource, frame: CallFrame, text: string, timeoutMs: number): Promise<RawValue> {
  const expression = /^\s*\{.*\}\s*$/s.test(text) ? `(${text})` : text;
  const options = { generatePreview: true, silent: true, timeout: timeoutMs, objectGroup: 'backtrace' };
  const reply = source.send('Debugger.evaluateOnCallFrame', { callFrameId: frame.callFrameId, expression, ...options });
  const answer = await withTimeLimit(timeoutMs + graceMs, reply).catch((error: unknown) => {
    if (!(error instanceof RefusedError)) throw error;
    throw /terminated/i.test(error.refusal) ? evaluationTimedOut(timeoutMs) : evaluationFailed(error.refusal);
  });
  if (answer === late) return source.debuggee.abandonEvaluation(timeoutMs);
  const { result, exceptionDetails } = evaluationSchema.parse(answer);
  if (exceptionDetails) throw evaluationFailed(describe(result));
  return { ...toValue(source.send, result), value: await describeDeeply(source.send, result) };
}

function pausedScope(source: FrameSource, frame: CallFrame): PausedScope {
  const scopes = frame.scopeChain.filter(({ type }) => type !== 'global');
  const isTopLevel = !scopes.some((scope) => scope.type === 'local' && !isFileScope(scope));
  const isReceiver = ({ objectId, className }: RemoteObject): boolean => !!objectId && className !== 'global';
  return {
    async locals() {
      const own = await readScopes(
        source,
        scopes.filter((scope) => isTopLevel || !isFileScope(scope)),
      );
      if (isTopLevel || !isReceiver(frame.this)) return own;
      const receiver = await evaluate(source, frame, 'this', graceMs).catch(() => toValue(source.send, frame.this));
      return receiver.members ? [...own, { name: 'this', ...receiver }] : own;
    },
    async globals() {
      const added = await readScopes(
        source,
        frame.scopeChain.filter(({ type }) => type === 'global'),
      );
      const own = added.filter(({ name }) => !source.builtIns.has(name) && !testGlobals.test(name));
      return [...(await readScopes(source, scopes.filter(isFileScope))), ...own];
    },
    evaluate: (expression, timeoutMs) => evaluate(source, frame, expression, timeoutMs),
  };
}

/** Frame 0 is the user's innermost, unless a breakpoint was set in a library. Node's own frames are left out. */
export function readPause(source: FrameSource, callFrames: readonly CallFrame[], keepTop: boolean): Pause {
  const { scripts } = source;
  const first = keepTop ? 0 : callFrames.findIndex(scripts.isOwn);
  const frames = (first < 0 ? [] : callFrames.slice(first, first + mostFrames)).flatMap((frame) => {
    const { own, ...place } = scripts.toSource(frame.location);
    if (!own && !/[\\/]node_modules[\\/](?!tracefix[\\/])/.test(place.file)) return [];
    return [{ ...place, function: frame.functionName || '<anonymous>', library: !own, ...pausedScope(source, frame) }];
  });
  return { frames, idleScope: callFrames[0] && pausedScope(source, callFrames[0]) };
}
