// What the guards of this process share.
'use strict';
const path = require('node:path');
const { logTo } = require('../events.cjs');
const { Policy } = require('./policy.cjs');

const policy = new Policy(process.env);

const log = logTo(path.join(policy.folder, 'refusals.jsonl'));

/** @type {(kind: string, target: string) => void} Tells what was refused, or with `served`, where the run listens. */
const report = (kind, target) => log({ kind, target });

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
