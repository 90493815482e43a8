// Values as JSON, and back again, in the form that verify/behaviour/values.ts describes.
'use strict';
const { EventEmitter } = require('node:events');
const { types } = require('node:util');

/** @typedef {import('../../verify/behaviour/values').CallValue} Value */
/** @typedef {import('../../verify/behaviour/values').Tagged} Tagged */

const most = { parts: 600, depth: 8, text: 5000 };
const cut = { type: 'cut' };
/**
 * The latest value of each type and text. It stands in for what JSON cannot hold.
 * @type {Map<string, unknown>}
 */
const samples = new Map();

/**
 * @param {unknown} value
 * @returns {value is Iterable<unknown>}
 */
const isLazy = (value) => types.isGeneratorObject(value) || types.isMapIterator(value) || types.isSetIterator(value);

/** @type {(value: unknown) => Value} */
function primitiveToJson(value) {
  if (typeof value === 'string') return value.length > most.text ? cut : value;
  if (value === null || typeof value === 'boolean') return value;
  if (Object.is(value, -0)) return { type: 'number', text: '-0' };
  return typeof value === 'number' && Number.isFinite(value) ? value : { type: typeof value, text: String(value) };
}

/** @type {(value: object) => string | undefined} The text of a value whose parts are not looked at. */
function labelOf(value) {
  if (typeof value === 'function') return value.name || Function.prototype.toString.call(value).slice(0, 60);
  if (types.isDate(value)) return Number.isNaN(value.getTime()) ? 'Invalid Date' : value.toISOString();
  if (types.isRegExp(value) || types.isNativeError(value)) return String(value);
  const isLive = types.isProxy(value) || types.isPromise(value) || value instanceof EventEmitter;
  return isLive || ArrayBuffer.isView(value) ? '' : undefined;
}

/** @type {(value: object) => string} */
const typeOf = (value) =>
  typeof value === 'function' ? 'Function' : String(Object.getPrototypeOf(value)?.constructor?.name ?? 'Object');

/** @type {(value: unknown, room?: { parts: number }, depth?: number) => Value} */
function toJson(value, room = { parts: most.parts }, depth = 0) {
  if (--room.parts < 0 || depth > most.depth) return cut;
  if (value === null || (typeof value !== 'object' && typeof value !== 'function')) return primitiveToJson(value);
  if (isLazy(value)) return { type: 'lazy' };
  const type = typeOf(value);
  const text = labelOf(value);
  samples.set(`${type} ${text ?? ''}`, value);
  if (text !== undefined) return { type, text };
  /** @type {(part: unknown) => Value} */
  const inner = (part) => toJson(part, room, depth + 1);
  if (Array.isArray(value) || types.isSet(value)) {
    const items = [...value];
    return items.length > room.parts ? cut : { type: Array.isArray(value) ? 'Array' : 'Set', items: items.map(inner) };
  }
  // Reading a descriptor runs no getter.
  const pairs = types.isMap(value)
    ? [...value]
    : Object.keys(value).map((key) => [key, Object.getOwnPropertyDescriptor(value, key)?.value]);
  return pairs.length > room.parts ? cut : { type, entries: pairs.map(([key, item]) => [inner(key), inner(item)]) };
}

/** @type {(value: Tagged) => unknown} */
function sampleOf({ type, text = '' }) {
  if (!samples.has(`${type} ${text}`)) throw new Error(`This process has seen no ${type}.`);
  return samples.get(`${type} ${text}`);
}

/** @type {(value: Value, realm: typeof globalThis) => unknown} Jest gives each test file its own built-in classes. */
function fromJson(value, realm) {
  if (value === null || typeof value !== 'object') return value;
  const { type, text = '' } = value;
  if (value.items) {
    const items = realm.Array.from(value.items, (item) => fromJson(item, realm));
    return type === 'Set' ? new realm.Set(items) : items;
  }
  if (value.entries) {
    /** @type {[string, unknown][]} */
    const entries = value.entries.map(([key, item]) => [
      /** @type {string} */ (fromJson(key, realm)),
      fromJson(item, realm),
    ]);
    if (type === 'Map') return new realm.Map(entries);
    const made = realm.Object.fromEntries(entries);
    return type === 'Object' ? made : Object.setPrototypeOf(made, Object.getPrototypeOf(sampleOf(value)));
  }
  if (type === 'undefined') return undefined;
  if (type === 'number') return Number(text);
  if (type === 'bigint') return BigInt(text);
  return type === 'Date' ? new realm.Date(text) : sampleOf(value);
}

module.exports = { toJson, fromJson, isLazy };
