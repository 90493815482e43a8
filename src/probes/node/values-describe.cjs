// Turns variables into bounded trees, and runs none of the program's code: no getter, Proxy trap or `toString`.
// The format is read by src/run/values/snapshots.ts.
'use strict';
const { types } = require('node:util');

/**
 * @typedef {{ name: string, type?: string, kind?: string, preview?: string, size?: number, key?: string,
 *   outer?: boolean, keys?: string[], attributes?: string[], shape?: number[], children?: Node[], cut?: boolean }} Node
 * @typedef {[Node, unknown]} Part
 */

const limits = { depth: 4, children: 50, names: 1000, text: 300 };
// Kept from the start, since tests replace them.
const { getOwnPropertyDescriptor, getOwnPropertyNames, getPrototypeOf, keys: keysOf } = Object;
const { apply } = Reflect;
const { stringify } = JSON;
const { toISOString, getTime } = Date.prototype;
const [mapEntries, setValues] = [Map.prototype.entries, Set.prototype.values];
const environment = process.env;
const unreadGetter = Symbol('getter');
/** @type {WeakMap<object, Record<string, unknown>>} */
const privateFields = new WeakMap();

/** @type {(owner: object, name: string) => (value: unknown) => any} */
function builtInGetter(owner, name) {
  const getter = /** @type {Function} */ (getOwnPropertyDescriptor(owner, name)?.get);
  return (value) => apply(getter, value, []);
}
const [mapSize, setSize] = [builtInGetter(Map.prototype, 'size'), builtInGetter(Set.prototype, 'size')];
const typedLength = builtInGetter(getPrototypeOf(Uint8Array.prototype), 'length');
const patternSource = builtInGetter(RegExp.prototype, 'source');

/**
 * @param {unknown} value
 * @returns {value is object}
 */
function isReadable(value) {
  return Object(value) === value && !types.isProxy(value);
}

/** @type {(owner: unknown, name: PropertyKey) => unknown} An own property's value. A getter is not run. */
function stored(owner, name) {
  const descriptor = isReadable(owner) ? getOwnPropertyDescriptor(owner, name) : undefined;
  return descriptor?.get ? unreadGetter : descriptor?.value;
}

/** @type {(value: unknown) => object[]} The value and its prototypes, as far as the first Proxy. */
function chainOf(value) {
  const chain = [];
  for (let link = value; isReadable(link); link = getPrototypeOf(link)) chain.push(link);
  return chain;
}

/** @type {(value: unknown) => string} */
function typeOf(value) {
  if (Object(value) !== value) return value === null ? 'null' : typeof value;
  if (types.isProxy(value)) return 'Proxy';
  const names = chainOf(value).map((link) => stored(stored(link, 'constructor'), 'name'));
  return /** @type {string} */ (names.slice(1).find((name) => name && typeof name === 'string') ?? 'Object');
}

/** @type {(value: unknown) => string | undefined} Undefined for a value that has parts. */
function previewOf(value) {
  if (value === unreadGetter) return '<getter>';
  if (typeof value === 'string') {
    if (value.length <= limits.text) return stringify(value);
    // A word is never cut in two: half of a secret would not be recognised as one.
    const end = Math.max(...[' ', '\n', ','].map((mark) => value.lastIndexOf(mark, limits.text)));
    return `${stringify(value.slice(0, end + 1))}… (${value.length} characters)`;
  }
  if (typeof value === 'bigint') return BigInt.asIntN(1000, value) === value ? `${value}n` : '<huge bigint>';
  if (Object(value) !== value) return Object.is(value, -0) ? '-0' : String(value);
  if (types.isProxy(value)) return '<Proxy>';
  if (types.isPromise(value)) return '<Promise>';
  if (types.isRegExp(value)) return `/${patternSource(value).slice(0, limits.text)}/`;
  if (types.isDate(value)) return isNaN(apply(getTime, value, [])) ? 'Invalid Date' : apply(toISOString, value, []);
  if (typeof value !== 'function') return undefined;
  const name = stored(value, 'name');
  return `<function ${name && typeof name === 'string' ? name : 'anonymous'}>`;
}

/** @type {<Item>(items: Iterable<Item>, most: number) => Item[]} */
function first(items, most) {
  const taken = [];
  for (const item of items) if (taken.push(item) >= most) break;
  return taken;
}

/** @type {(node: Node, field: 'keys' | 'attributes', names: string[]) => string[]} */
function setNames(node, field, names) {
  const kept = names.slice(0, limits.names).filter((name) => name.length <= 200);
  if (kept.length < names.length) node.cut = true;
  return (node[field] = kept);
}

/** @type {(node: Node, size: number, items: unknown[]) => Part[]} */
function sequence(node, size, items) {
  Object.assign(node, { kind: 'sequence', size, cut: size > items.length });
  return items.map((item, index) => [{ name: String(index) }, item]);
}

/** @type {(node: Node, value: object) => Part[]} */
function partsOf(node, value) {
  if (types.isTypedArray(value)) {
    Object.assign(node, { kind: 'table', shape: [typedLength(value)] });
    return [];
  }
  if (Array.isArray(value)) {
    const length = Math.min(value.length, limits.children);
    const items = Array.from({ length }, (_, index) => stored(value, index));
    return sequence(node, value.length, items);
  }
  if (types.isSet(value)) return sequence(node, setSize(value), first(apply(setValues, value, []), limits.children));
  if (types.isMap(value)) {
    /** @type {[unknown, unknown][]} */
    const entries = first(apply(mapEntries, value, []), limits.names + 1);
    Object.assign(node, { kind: 'mapping', size: mapSize(value), cut: entries.length > limits.names });
    const textKeys = entries.flatMap(([key]) => (typeof key === 'string' ? [key] : []));
    setNames(node, 'keys', textKeys);
    return entries.slice(0, limits.children).map(([key, item]) => {
      const literal = previewOf(key) ?? `<${typeOf(key)}>`;
      return [{ name: typeof key === 'string' && key.length <= 200 ? key : literal, key: literal }, item];
    });
  }
  const names = types.isNativeError(value) ? [...new Set(['message', ...keysOf(value)])] : keysOf(value);
  const hidden = Object.entries(privateFields.get(value) ?? {});
  Object.assign(node, { kind: 'object', size: names.length + hidden.length });
  const keys = setNames(node, 'keys', names);
  // The environment's names can explain a failure. Its values are too often secrets. Jest hands out a copy of it.
  if (value === environment || keys.includes('TRACEFIX_PROBE_REPORTS')) return [];
  const fields = keys.slice(0, limits.children).map((name) => /** @type {const} */ ([name, stored(value, name)]));
  return [...hidden, ...fields].map(([name, field]) => [{ name }, field]);
}

/** @type {(node: Node, value: unknown) => string[]} */
function attributesOf(node, value) {
  const hasIndices = typeof value === 'string' || node.kind === 'sequence' || node.kind === 'table';
  const chain = chainOf(Object(value)).slice(hasIndices || node.cut ? 1 : 0);
  const names = [...(node.kind === 'object' ? (node.keys ?? []) : []), ...chain.flatMap(getOwnPropertyNames)];
  return [...new Set(names)].filter((name) => !name.startsWith('__') && name !== 'constructor');
}

/** @type {(node: Node, value: unknown, ancestors: unknown[], isInnermost: boolean) => Part[]} */
function fill(node, value, ancestors, isInnermost) {
  node.type = value === unreadGetter ? 'getter' : typeOf(value);
  node.preview = ancestors.includes(value) ? '<cycle>' : previewOf(value);
  if (value === unreadGetter || value === null || value === undefined) return [];
  if (types.isProxy(value) || ancestors.includes(value)) node.cut = true;
  if (node.cut) return [];
  const parts = node.preview === undefined ? partsOf(node, value) : [];
  if (typeof value === 'function') node.kind = 'definition';
  if ((node.kind === 'object' && node.type !== 'Object') || (isInnermost && ancestors.length < 2))
    setNames(node, 'attributes', attributesOf(node, value));
  return parts;
}

/**
 * Fills in each variable's node, level by level, so that one large value leaves room for the others.
 * @type {(variables: Part[], isInnermost: boolean) => Node[]}
 */
function describe(variables, isInnermost) {
  let room = isInnermost ? 800 : 200;
  const queue = variables.map(([node, value]) => ({ node, value, ancestors: /** @type {unknown[]} */ ([]) }));
  for (const { node, value, ancestors } of queue) {
    try {
      const parts = fill(node, value, ancestors, isInnermost);
      const most = node.kind === 'sequence' && ancestors.length > 0 ? 10 : limits.children;
      const kept = ancestors.length < limits.depth ? parts.slice(0, Math.min(most, room)) : [];
      room -= kept.length;
      if (kept.length < parts.length && node.kind === 'sequence') node.cut = true;
      if (kept.length > 0) node.children = kept.map(([child]) => child);
      for (const [child, part] of kept) queue.push({ node: child, value: part, ancestors: [...ancestors, value] });
    } catch {
      // A module's export that is not yet initialised.
      Object.assign(node, { type: node.type ?? '', kind: undefined, preview: '<unreadable>', cut: true });
    }
  }
  return variables.map(([node]) => node);
}

module.exports = { chainOf, describe, privateFields, stored, typeOf, unreadGetter };
