// One thread of the program, seen through the inspector.
'use strict';
const { Scripts } = require('./scripts.cjs');
const { isProbe } = require('./shared.cjs');

/** @typedef {import('node:inspector').Runtime.RemoteObject} RemoteObject */
/** @typedef {import('node:inspector').Debugger.CallFrame} CallFrame */
/** @typedef {import('node:inspector').Runtime.GetPropertiesReturnType} Properties */
/** @typedef {Record<string, { text: string, number?: number, size?: number }>} Variables */
/** @typedef {import('./shared.cjs').Site & { own: boolean } & { variables?: Variables }} Frame */

const mostVariables = 120;
const framesWithVariables = 6;
const longestText = 60;

/**
 * Long text is never cut, since half of a secret would not be recognised as one.
 * @param {string} text
 */
function quote(text) {
  if (text.length <= longestText) return JSON.stringify(text);
  const hash = [...text.slice(0, 200), ...text.slice(-200)].reduce(
    (sum, char) => (sum * 31 + char.charCodeAt(0)) >>> 0,
    text.length,
  );
  return `<string #${hash.toString(16)}>`;
}

/**
 * @param {string} type
 * @param {string} text
 * @returns {Variables[string]}
 */
function describe(type, text) {
  if (type === 'string') return { text: quote(text), size: text.length };
  const number = type === 'boolean' ? Number(text === 'true') : /^(number|bigint)$/.test(type) ? parseFloat(text) : NaN;
  const size = /^\w+\((\d+)\)$/.exec(text)?.[1];
  const line = text.length > longestText ? `<${type}>` : text;
  return { text: line, number: Number.isFinite(number) ? number : undefined, size: size ? Number(size) : undefined };
}

/**
 * @param {Variables} variables
 * @param {string} name
 * @param {RemoteObject | undefined} value Absent for a getter, which is never run.
 */
function addVariable(variables, name, value) {
  // V8 shows a variable that it has optimised away as undefined.
  if (!value || /^(function|undefined)$/.test(value.type) || name in variables) return;
  if (/^(module|exports|require|__\w+)$/.test(name) || Object.keys(variables).length >= mostVariables) return;
  // A timer's fields move with the clock, which is no progress.
  if (value.className === 'Timeout') return;
  const described = describe(value.type, value.description ?? String(value.value));
  const members = (value.preview?.properties ?? []).filter(({ type }) => !/^(function|accessor)$/.test(type));
  const parts = members
    .slice(0, 5)
    .map((member) => ({ name: member.name, ...describe(member.type, member.value ?? '') }));
  const isList = value.subtype === 'array';
  const shown = parts.map((part) => (isList ? part.text : `${part.name}: ${part.text}`)).join(', ');
  variables[name] = { ...described, text: described.text + (shown && (isList ? ` [${shown}]` : ` {${shown}}`)) };
  if (!isList) for (const { name: key, ...part } of parts) variables[`${name}.${key}`] = part;
}

class InspectedThread {
  scripts = new Scripts();
  /** @type {Frame[] | undefined} The stack at the latest pause, outermost first. */
  frames;
  /** @type {(() => void) | undefined} */
  onRead;
  paused = false;
  stepped = false;
  /** @type {Map<string, string[]>} */
  sources = new Map();

  /** @param {(method: string, params?: object) => Promise<unknown>} post Resolves to undefined on an error. */
  constructor(post) {
    this.post = post;
  }

  /** @param {{ method: string, params: unknown }} notification */
  async receive({ method, params }) {
    if (method === 'Debugger.scriptParsed')
      this.scripts.add(/** @type {import('node:inspector').Debugger.ScriptParsedEventDataType} */ (params));
    if (method !== 'Debugger.paused') return;
    this.paused = true;
    const { callFrames } = /** @type {{ callFrames: CallFrame[] }} */ (params);
    // V8 interrupts a loop at its keyword, which lies outside the scope of the loop's own variable.
    this.stepped = !this.stepped && (await this.isAtFor(callFrames[0]));
    if (this.stepped) return void this.post('Debugger.stepOver');
    try {
      this.frames = await this.readFrames(callFrames);
    } finally {
      await this.post('Debugger.resume');
      this.paused = false;
      this.onRead?.();
    }
  }

  /** @param {CallFrame | undefined} call */
  async isAtFor(call) {
    if (!call || !this.frameAt(call.location, '').own) return false;
    const { scriptId, lineNumber, columnNumber } = call.location;
    if (!this.sources.has(scriptId)) {
      const reply = /** @type {{ scriptSource?: string } | undefined} */ (
        await this.post('Debugger.getScriptSource', { scriptId })
      );
      this.sources.set(scriptId, reply?.scriptSource?.split('\n') ?? []);
    }
    return this.sources.get(scriptId)?.[lineNumber]?.startsWith('for', columnNumber) ?? false;
  }

  /**
   * @param {string | undefined} objectId
   * @returns {Promise<Properties>}
   */
  async properties(objectId, generatePreview = false) {
    const found =
      objectId && (await this.post('Runtime.getProperties', { objectId, ownProperties: true, generatePreview }));
    return /** @type {Properties | undefined} */ (found || undefined) ?? { result: [] };
  }

  /**
   * @param {(RemoteObject | undefined)[]} scopes Innermost first.
   * @param {RemoteObject} [receiver]
   */
  async readVariables(scopes, receiver) {
    /** @type {Variables} */
    const variables = {};
    const holders = [
      ...scopes,
      /^(global|Timeout|Immediate)$/.test(receiver?.className ?? '') || receiver?.subtype ? undefined : receiver,
    ];
    const lists = await Promise.all(holders.map((holder) => this.properties(holder?.objectId, true)));
    for (const [index, { result }] of lists.entries()) {
      for (const { name, value } of result)
        addVariable(variables, index < scopes.length ? name : `this.${name}`, value);
    }
    return variables;
  }

  /**
   * @param {import('node:inspector').Debugger.Location} location
   * @param {string} name
   */
  frameAt({ scriptId, lineNumber, columnNumber = 0 }, name) {
    const file = this.scripts.files.get(scriptId) ?? '';
    return this.scripts.original({ file, line: lineNumber + 1, column: columnNumber + 1, function: name });
  }

  /** @param {CallFrame[]} callFrames */
  async readFrames(callFrames) {
    const kept = callFrames.length > 80 ? [...callFrames.slice(0, 30), ...callFrames.slice(-50)] : callFrames;
    const all = kept.map((call) => ({ call, frame: this.frameAt(call.location, call.functionName) }));
    const own = all.filter(({ frame }) => frame.own);
    const read = new Set([...own.slice(0, framesWithVariables), ...own.slice(-framesWithVariables)]);
    const frames = all
      .filter(({ frame }) => !isProbe(frame.file))
      .map(async (entry) => {
        if (!read.has(entry)) return entry.frame;
        const scopes = entry.call.scopeChain.filter(({ type }) => type !== 'global').map(({ object }) => object);
        return { ...entry.frame, variables: await this.readVariables(scopes, entry.call.this) };
      });
    return (await Promise.all(frames)).reverse();
  }

  /** @returns {Promise<Map<number, Frame>>} Each interval's callback with the variables that it can see, by the timer's id. */
  async readCallbacks() {
    const request = { expression: 'process[Symbol.for("tracefix.callbacks")]', objectGroup: 'tracefix', silent: true };
    const holder = /** @type {{ result?: RemoteObject } | undefined} */ (await this.post('Runtime.evaluate', request));
    const frames = new Map();
    for (const { name, value } of (await this.properties(holder?.result?.objectId)).result.slice(0, 8)) {
      const { internalProperties = [] } = await this.properties(value?.objectId);
      const internal = (/** @type {string} */ key) => internalProperties.find((each) => each.name === key)?.value;
      const location = internal('[[FunctionLocation]]')?.value;
      const scopes = (await this.properties(internal('[[Scopes]]')?.objectId)).result.map((scope) => scope.value);
      const variables = await this.readVariables(scopes.filter((scope) => scope?.description !== 'Global'));
      if (location) frames.set(Number(name), { ...this.frameAt(location, ''), variables });
    }
    await this.post('Runtime.releaseObjectGroup', { objectGroup: 'tracefix' });
    return frames;
  }
}

module.exports = { InspectedThread };
