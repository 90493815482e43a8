// What the guards of this process share.
'use strict';
const { closeSync, openSync, writeSync } = require('node:fs');
const path = require('node:path');
const { Policy } = require('./policy.cjs');

const policy = new Policy(process.env);

/**
 * Tells Tracefix what was refused, or with `served`, where the run listens.
 * @param {string} kind
 * @param {string} target
 */
function report(kind, target) {
  try {
    const descriptor = openSync(path.join(policy.folder, 'refusals.jsonl'), 'a', 0o600);
    writeSync(descriptor, `${JSON.stringify({ kind, target })}\n`);
    closeSync(descriptor);
  } catch {
    // It is refused all the same.
  }
}

/**
 * Replaces a function with one that looks the same.
 * @param {object} owner
 * @param {string} property
 * @param {(call: (args?: any[]) => any, args: any[], self: any) => unknown} replacement `call` is the original.
 */
function wrap(owner, property, replacement) {
  const original = Reflect.get(owner, property);
  if (typeof original !== 'function') return;
  /** @type {ProxyHandler<Function>} */
  const handler = {
    apply: (target, self, args) => replacement((given = args) => Reflect.apply(target, self, given), args, self),
  };
  Reflect.set(owner, property, new Proxy(original, handler));
}

module.exports = { policy, report, wrap };
