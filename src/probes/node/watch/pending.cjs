// Remembers where the program made the timers, handles and promises that it may be left waiting for.
'use strict';
const { createHook } = require('node:async_hooks');
const { promiseHooks } = require('node:v8');
const { callSites, isOwn } = require('./shared.cjs');

/** @typedef {import('./shared.cjs').Site} Site */
/**
 * @typedef {object} Resource The parts of Node's timers and handles that are read here.
 * @property {() => boolean} [hasRef]
 * @property {boolean} [_destroyed]
 * @property {number | null} [_repeat]
 * @property {number} [_idleTimeout]
 * @property {() => void} [_onTimeout]
 */
/** @typedef {{ id: number, name: string, sites: Site[], dueMs?: number, listens?: boolean }} Handle */
/** @typedef {{ id: number, sites: Site[], joins: boolean, made?: Site[] }} Await */

/** @type {Record<string, string>} */
const names = {
  Timeout: 'timer',
  TCPSERVERWRAP: 'listening server',
  PIPESERVERWRAP: 'listening server',
  TCPWRAP: 'TCP connection',
  UDPWRAP: 'UDP socket',
  PIPEWRAP: 'pipe',
  PROCESSWRAP: 'child process',
  FSEVENTWRAP: 'file watcher',
  STATWATCHER: 'file watcher',
  WORKER: 'worker thread',
  MESSAGEPORT: 'message port',
};
const now = performance.now.bind(performance);
// Reading a stack is slow, so only so many are read between two samples.
const stacksPerSample = 1500;
const mostKept = 5000;

/** @type {Map<number, { type: string, resource: WeakRef<Resource>, sites: Site[], at: number }>} */
const handles = new Map();
/** @type {Map<Promise<unknown>, { id: number, sites: Site[], parent?: Promise<unknown> }>} */
const promises = new Map();
const seen = { work: 0, accepted: false, connected: false };
let [allowance, lastId] = [stacksPerSample, 0];

/** @param {Site[]} sites */
const hasOwn = (sites) => sites.some(({ file }) => isOwn(file));

/** @param {() => void} onTimer Called as a timer is set, on the stack of the code that sets it. */
function track(onTimer) {
  createHook({
    init(id, type, trigger, /** @type {Resource} */ resource) {
      if (/^FSREQ|^FILEHANDLE|^WRITEWRAP|^ZLIB|REQUEST$|^PROCESSWRAP|^HTTP/.test(type)) seen.work++;
      if (type === 'TCPCONNECTWRAP') seen.connected = true;
      if (type === 'TCPWRAP' && handles.get(trigger)?.type === 'TCPSERVERWRAP') seen.accepted = true;
      if (type === 'Timeout' || type === 'Immediate') onTimer();
      // A server that is given a host name opens its socket after a look-up, on another stack.
      if (!(type in names || type === 'GETADDRINFOREQWRAP' || (type === 'TickObject' && allowance > 1000))) return;
      if (handles.size >= mostKept) return;
      const sites = allowance-- > 0 || type !== 'Timeout' ? callSites() : [];
      const inherited = hasOwn(sites) || type === 'Timeout' ? sites : (handles.get(trigger)?.sites ?? sites);
      handles.set(id, { type, resource: new WeakRef(resource), sites: inherited, at: now() });
    },
  }).enable();
  promiseHooks.createHook({
    init(promise, parent) {
      if (allowance <= 0 || promises.size >= mostKept) return;
      const sites = callSites();
      const isOwnPromise = isOwn(sites.find(({ file }) => file)?.file ?? '');
      allowance -= isOwnPromise ? 1 : 0.25;
      if (isOwnPromise) promises.set(promise, { id: ++lastId, sites, parent });
    },
    settled: (promise) => void promises.delete(promise),
  });
}

/** A program that has called its own server was not started to serve others. @param {string} name */
const isListening = (name) => /watcher/.test(name) || (/server/.test(name) && !(seen.accepted && seen.connected));

/** @returns {{ handles: Handle[], callbacks: Record<number, unknown> }} What keeps the process alive. */
function openHandles() {
  /** @type {Handle[]} */
  const open = [];
  /** @type {Record<number, unknown>} */
  const callbacks = {};
  for (const [id, { type, resource: reference, sites, at }] of handles) {
    const resource = reference.deref();
    if (!resource || resource._destroyed || !(type in names)) handles.delete(id);
    else if (resource.hasRef?.() ?? type === 'FSEVENTWRAP') {
      const name = resource._repeat ? `interval of ${resource._repeat} ms` : (names[type] ?? type);
      // The standard streams are pipes too, and keep nothing alive.
      if (type === 'PIPEWRAP' && !('reading' in resource && resource.reading)) continue;
      if (resource._repeat && hasOwn(sites)) callbacks[id] = resource._onTimeout;
      const dueMs = type === 'Timeout' && !resource._repeat ? at + (resource._idleTimeout ?? 0) - now() : undefined;
      open.push({ id, name, sites, dueMs, listens: isListening(name) });
    }
  }
  return { handles: open.slice(0, 100), callbacks };
}

/** @returns {Await[]} The places where the user's code waits for a promise. */
function pendingAwaits() {
  const awaits = [...promises.values()].flatMap(({ id, sites, parent }) => {
    if (!parent) return [];
    const made = promises.get(parent);
    // Any other promise of the user's stands for an async function or a chain, which waits for something in its turn.
    const isRoot = !made || (!made.parent && /^(Promise|withResolvers)$/.test(made.sites[0]?.function ?? ''));
    return [{ id, sites, joins: !isRoot, made: isRoot ? made?.sites : undefined }];
  });
  return awaits.slice(0, 100);
}

function takeStock() {
  allowance = stacksPerSample;
  return { ...openHandles(), awaits: pendingAwaits(), work: seen.work };
}

module.exports = { track, takeStock };
