import { readFileSync } from 'node:fs';
import type { Debugger } from 'node:inspector';
import { probePath } from '../../../system/assets';
import type { Chrome } from './chrome';

const mostVariables = 60;

/** Node's describer of values, with the few things that it needs of Node, as a function of a frame's scopes. */
function describer(): string {
  return `function (isInnermost, ownScopes, ...scopes) {
    const is = (kind) => (value) => value instanceof kind;
    const types = { isProxy: () => false, isPromise: is(Promise), isRegExp: is(RegExp), isDate: is(Date), isSet: is(Set),
      isMap: is(Map), isNativeError: is(Error), isTypedArray: is(Object.getPrototypeOf(Uint8Array)) };
    const module = {};
    ((require, process) => {${readFileSync(probePath('node/values-describe.cjs'), 'utf8')}\n})(() => ({ types }), {});
    const found = new Map();
    scopes.forEach((scope, index) => {
      for (const name of Object.keys(scope).filter((name) => !/^[_$]/.test(name)).slice(0, ${mostVariables})) {
        try {
          if (!found.has(name)) found.set(name, [{ name, outer: index >= ownScopes }, scope[name]]);
        } catch {}
      }
    });
    return JSON.stringify(module.exports.describe([...found.values()], isInnermost));
  }`;
}

/** The variables of a paused frame, in the form that the `values` probe writes. */
export async function variablesOf(chrome: Chrome, frame: Debugger.CallFrame, isInnermost: boolean): Promise<unknown> {
  const all = frame.scopeChain.filter(({ type }) => type !== 'global' && type !== 'with');
  const ownScopes = all.findIndex(({ type }) => type === 'local') + 1 || all.length;
  const scopes = (isInnermost ? all : all.slice(0, ownScopes)).map(({ object: { objectId } }) => ({ objectId }));
  if (scopes.length === 0) return [];
  const { result } = await chrome.ask<{ result: { value?: string } }>('Runtime.callFunctionOn', {
    ...scopes[0],
    functionDeclaration: describer(),
    arguments: [{ value: isInnermost }, { value: ownScopes }, ...scopes],
    silent: true,
  });
  return JSON.parse(result.value ?? '[]');
}
