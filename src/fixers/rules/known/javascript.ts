import { builtinModules, createRequire } from 'node:module';
import type { KnownName } from '../spelling/closest';
import { nameSet } from '../spelling/vocabulary';
import { scriptHabits, scriptNameHabits } from './habits';
import type { KnownLanguage } from './language';

const globalNames = nameSet(`
  AbortController AbortSignal AggregateError Array ArrayBuffer BigInt Blob Boolean Buffer DataView Date Error Float32Array
  Float64Array FormData Function Headers Int32Array Intl JSON Map Math Number Object Promise Proxy RangeError
  ReferenceError Reflect RegExp Request Response Set String Symbol SyntaxError TextDecoder TextEncoder TypeError URL
  URLSearchParams Uint8Array WeakMap WeakRef WeakSet atob btoa clearImmediate clearInterval clearTimeout console decodeURI
  decodeURIComponent encodeURI encodeURIComponent fetch globalThis isFinite isNaN parseFloat parseInt performance process
  queueMicrotask setImmediate setInterval setTimeout structuredClone require module exports __dirname __filename
  document window navigator localStorage sessionStorage`);
const constants = nameSet('true false null undefined NaN Infinity');
const conventionalNames = nameSet(`
  this self alert prompt location history describe it test expect jest vi beforeEach afterEach beforeAll afterAll
  React ReactDOM useState useEffect useRef useMemo express axios lodash moment dayjs chalk mongoose dotenv cors
  EventEmitter promisify readFile readFileSync writeFile writeFileSync existsSync join resolve reject dirname basename
  exec execSync spawn createServer fileURLToPath randomUUID req res next err`);
// Loading these has no side effects, and reading their names warns of nothing.
const inspectableModules = nameSet(`
  assert assert/strict buffer child_process crypto events fs fs/promises http https os path querystring readline
  readline/promises stream timers timers/promises url util zlib`);

const prototypes: Partial<Record<string, unknown>> = {
  text: String.prototype,
  number: Number.prototype,
  list: Array.prototype,
  set: Set.prototype,
  map: Map.prototype,
  promise: Promise.prototype,
};

export const knownJavaScript: KnownLanguage = {
  title: 'JavaScript',
  builtIns: [
    ...[...globalNames, 'this'].map((name) => ({ name, builtIn: true })),
    ...[...constants].map((name) => ({ name, builtIn: true, callable: false })),
  ],
  habits: scriptHabits,
  nameHabits: scriptNameHabits,
  isWellKnown: (name) => globalNames.has(name) || conventionalNames.has(name) || builtinModules.includes(name),
  membersOfModule: (module) => runtimeMembers(runtimeModule(module)),
  membersOfLibrary: (dotted) => runtimeMembers(runtimeValue(dotted)),
  membersOfKind: (kind) => runtimeMembers(prototypes[kind]),
};

/** The names on a value of Tracefix's own runtime, which stands in for the user's. No getter is run. */
export function runtimeMembers(value: unknown): KnownName[] | undefined {
  if (!value) return undefined;
  const members: KnownName[] = [];
  for (let layer: unknown = value; layer && layer !== Object.prototype; layer = Object.getPrototypeOf(layer)) {
    for (const [name, property] of Object.entries(Object.getOwnPropertyDescriptors(layer))) {
      members.push({ name, builtIn: true, callable: typeof property.value === 'function' || undefined });
    }
  }
  return [...members, ...['toString', 'hasOwnProperty'].map((name) => ({ name, builtIn: true, callable: true }))];
}

/** What a dotted name leads to, from a standard module or global. An object of a class stands as its prototype. */
function runtimeValue(dotted: string): unknown {
  const [head = '', ...path] = dotted.replace(/\(\)$/, '').split('.');
  if (path.includes('env')) return undefined;
  const start = runtimeModule(head) ?? runtimeGlobal(head);
  const value = path.reduce<unknown>((holder, key) => Reflect.get(Object(holder) as object, key), start);
  if (!dotted.endsWith('()')) return value;
  return typeof value === 'function' && /^[A-Z]/.test(value.name) ? value.prototype : undefined;
}

/** A standard global such as `Math`, or undefined. */
function runtimeGlobal(name: string): unknown {
  return globalNames.has(name) && /^(?:[A-Z].*|console|process)$/.test(name)
    ? Reflect.get(globalThis, name)
    : undefined;
}

/** One of Node's own modules, or undefined. */
export function runtimeModule(module: string): unknown {
  const name = module.replace(/^node:/, '');
  return inspectableModules.has(name) ? createRequire(process.execPath)(`node:${name}`) : undefined;
}

/** Whether `member` is one of a global's own, as `floor` is of `Math`. */
export function globalHasMember(name: string, member: string | undefined): boolean {
  const value = runtimeGlobal(name);
  return member !== undefined && value !== undefined && !(member in Function.prototype) && member in Object(value);
}
