// Reads the variables of paused frames. The inspector only hands the scopes over: asking it for each property would
// be far slower, and it lists a huge collection in full.
'use strict';
const vm = require('node:vm');
const { describe, privateFields, stored, unreadGetter } = require('./values-describe.cjs');

/** @typedef {import('node:inspector').Debugger.CallFrame} CallFrame */
/** @typedef {(method: string, parameters?: object) => any} Ask */

const mostVariables = 60;
const lineReach = 400;
const handOver = '__tracefixHandOver';
/** Made by module wrappers and compilers. */
const generatedName = /^(?:exports|require|module|jest|arguments|__\w+|\..*)$/;
/** @type {WeakRef<object>[]} The global objects that user code may run under. Jest makes one for each test file. */
let globals = [new WeakRef(globalThis)];
/** @type {Map<string, string[]>} */
const linesOfScripts = new Map();

function watchContexts() {
  vm.createContext = new Proxy(vm.createContext, {
    apply(target, self, args) {
      const context = Reflect.apply(target, self, args);
      globals = [...globals.filter((known, index) => index === 0 || known.deref()), new WeakRef(context)];
      if (globals.length > 20) globals.splice(1, 1);
      return context;
    },
  });
}

/** @type {(ask: Ask, objectIds: (string | undefined)[]) => unknown[]} The objects themselves. They share a context. */
function fetchObjects(ask, objectIds) {
  /** @type {unknown[]} */
  let fetched = [];
  const owners = globals.flatMap((known) => known.deref() ?? []);
  const value = (/** @type {unknown[]} */ ...objects) => void (fetched = objects);
  for (const owner of owners) Reflect.defineProperty(owner, handOver, { value, configurable: true });
  ask('Runtime.callFunctionOn', {
    objectId: objectIds.find(Boolean),
    functionDeclaration: `function () { ${handOver}(...arguments); }`,
    arguments: objectIds.map((objectId) => ({ objectId })),
    silent: true,
  });
  for (const owner of owners) Reflect.deleteProperty(owner, handOver);
  return fetched;
}

/** @type {(ask: Ask, frame: CallFrame) => Set<string>} The words of the frame's function, as far as its line. */
function wordsUsed(ask, { location: { scriptId, lineNumber, columnNumber = 0 }, functionLocation }) {
  const lines = linesOfScripts.get(scriptId) ?? ask('Debugger.getScriptSource', { scriptId }).scriptSource.split('\n');
  linesOfScripts.set(scriptId, lines);
  const line = lines[lineNumber]?.slice(Math.max(0, columnNumber - lineReach), columnNumber + lineReach);
  const before = lines.slice(Math.max(functionLocation?.lineNumber ?? 0, lineNumber - 40), lineNumber);
  const around = [line, ...before, ...lines.slice(lineNumber + 1, lineNumber + 3)];
  return new Set(around.flatMap((text) => text?.slice(0, 2 * lineReach).match(/[\p{L}\p{N}_$]+|#/gu) ?? []));
}

/** @type {(ask: Ask, objectId: string | undefined, owner: object) => void} Only the inspector can see these. */
function readPrivateFields(ask, objectId, owner) {
  /** @type {{ name: string, value?: import('node:inspector').Runtime.RemoteObject }[]} */
  const fields = ask('Runtime.getProperties', { objectId, ownProperties: true })?.privateProperties ?? [];
  const values = fields.slice(0, mostVariables).flatMap(({ name, value }) => {
    if (!value) return [];
    return [[name, value.objectId ? fetchObjects(ask, [value.objectId])[0] : primitiveOf(value)]];
  });
  privateFields.set(owner, Object.fromEntries(values));
}

/** @type {(remote: import('node:inspector').Runtime.RemoteObject) => unknown} */
function primitiveOf({ type, value, unserializableValue: text }) {
  return text === undefined ? value : type === 'bigint' ? BigInt(text.slice(0, -1)) : Number(text);
}

/** @type {(ask: Ask, frame: CallFrame, isInnermost: boolean) => import('./values-describe.cjs').Node[]} */
function variablesOf(ask, frame, isInnermost) {
  const scopes = frame.scopeChain.filter(({ type }) => type !== 'global' && type !== 'with');
  const local = scopes.findIndex(({ type }) => type === 'local');
  const ownCount = local < 0 ? scopes.length : local + 1;
  const [self, ...objects] = fetchObjects(ask, [frame.this.objectId, ...scopes.map(({ object }) => object.objectId)]);
  const words = wordsUsed(ask, frame);
  /** @type {Map<string, import('./values-describe.cjs').Part>} */
  const found = new Map();
  /** @type {(scope: unknown, outer: boolean) => void} */
  const add = (scope, outer) => {
    const names = Object.keys(scope ?? {}).filter((name) => !generatedName.test(name));
    const wanted = names.filter((name, index) => words.has(name) || (!outer && index < mostVariables));
    for (const name of wanted.filter((each) => !outer || !found.has(each))) {
      // V8 stands an accessor in for a variable that is optimised away or not yet initialised, and it throws.
      try {
        const value = stored(scope, name);
        if (value !== unreadGetter) found.set(name, [{ name, outer }, value]);
      } catch {
        found.delete(name);
      }
    }
  };
  // From the function's scope inwards, so that arguments come first and a block's variable hides an outer one.
  for (const scope of objects.slice(0, ownCount).reverse()) add(scope, false);
  const isReceiver =
    self !== undefined && frame.this.className !== 'global' && (frame.functionName || words.has('this'));
  if (isReceiver && (words.has('this') || frame.this.className !== 'Object'))
    found.set('this', [{ name: 'this' }, self]);
  if (self && words.has('#') && !frame.this.subtype) readPrivateFields(ask, frame.this.objectId, self);
  for (const scope of objects.slice(ownCount)) add(scope, true);
  return describe([...found.values()], isInnermost);
}

/** @type {() => string | undefined} The test that Jest or Vitest is running. */
function currentTest() {
  const names = globals.flatMap((known) => {
    const owner = known.deref() ?? {};
    const jestState = Object.getOwnPropertySymbols(owner).find(
      ({ description }) => description === 'JEST_STATE_SYMBOL',
    );
    return [
      ['__vitest_worker__', 'current', 'name'].reduce(stored, owner),
      [jestState ?? '', 'currentlyRunningTest', 'name'].reduce(stored, owner),
    ];
  });
  return names.findLast((name) => typeof name === 'string');
}

module.exports = { watchContexts, variablesOf, fetchObjects, currentTest };
