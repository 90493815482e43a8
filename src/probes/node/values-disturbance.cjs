// To announce a pause, V8 reads the error's `stack` and `message`. That runs their getters, if the program gave them
// any, and settles the stack's first line before the program has reworded the error. Neither can be prevented, so
// they are noticed, and the run is made again without the probe.
'use strict';
const { chainOf, stored, typeOf } = require('./values-describe.cjs');

const { getOwnPropertyDescriptor } = Object;
const { toString } = Function.prototype;
/** @type {Map<unknown, unknown[]>} */
const wordsAtThrow = new Map();

/** @type {(error: unknown) => unknown[]} */
const wordsOf = (error) => [stored(error, 'name'), stored(error, 'message')];

/** @type {(error: unknown, name: string) => boolean} */
function hasWrittenGetter(error, name) {
  const getter = chainOf(error)
    .map((link) => getOwnPropertyDescriptor(link, name))
    .find(Boolean)?.get;
  return getter !== undefined && !toString.call(getter).includes('[native code]');
}

/** @type {(error: unknown) => boolean} */
const wasReworded = (error) => wordsOf(error).some((word, index) => word !== wordsAtThrow.get(error)?.[index]);

/** @type {(error: unknown) => boolean} Whether pausing on this error, now or earlier, may have changed the program. */
function isDisturbed(error) {
  if (wordsAtThrow.has(error)) return wasReworded(error);
  wordsAtThrow.set(error, wordsOf(error));
  return typeOf(error) !== 'DOMException' && ['message', 'stack'].some((name) => hasWrittenGetter(error, name));
}

module.exports = { isDisturbed, wasAnyReworded: () => [...wordsAtThrow.keys()].some(wasReworded) };
