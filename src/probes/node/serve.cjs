// Tells Tracefix where its own server listens. Where the user's server may hold that port, ours takes a free one.
'use strict';
const { subscribe, unsubscribe } = require('node:diagnostics_channel');
const { readFileSync } = require('node:fs');
const net = require('node:net');
const path = require('node:path');
const { logTo, quietly, reports } = require('./events.cjs');
const { policy, wrap } = require('./guards/guard.cjs');

const log = 'server.jsonl';
const tell = logTo(log);
const thisMachine = /^(localhost|127\.0\.0\.1|::1?|0\.0\.0\.0)$/;

/** @param {() => void} start Called before the first request, in the process that serves it. */
function whenServing(start) {
  const channel = 'http.server.request.start';
  subscribe(channel, function startOnce() {
    unsubscribe(channel, startOnce);
    start();
  });
}

/**
 * The processes of a run learn from the log where each other's servers went.
 * @param {number} asked
 * @returns {number | undefined}
 */
function movedPort(asked) {
  const text = quietly(() => readFileSync(path.join(reports, log), 'utf8')) ?? '';
  const moves = text.matchAll(/^\{"kind":"listening","asked":(\d+),"port":(\d+)\}$/gm);
  return Number([...moves].findLast((move) => Number(move[1]) === asked)?.[2]) || undefined;
}

/**
 * The arguments of `listen` or `connect`, as options and whatever follows them. Undefined for a socket file or a handle.
 * @param {any[]} args
 * @returns {[Record<string, unknown>, ...unknown[]] | undefined}
 */
function withOptions([first, ...rest]) {
  const callbacks = rest.filter((each) => typeof each === 'function');
  if (typeof first === 'object' && first !== null)
    return 'port' in first && !first.path ? [first, ...callbacks] : undefined;
  if (first === undefined || typeof first === 'function') return [{ port: 0 }, ...(first ? [first] : callbacks)];
  const host = typeof rest[0] === 'string' ? rest[0] : undefined;
  return Number.isNaN(Number(first)) ? undefined : [{ port: first, host }, ...callbacks];
}

function moveServers() {
  wrap(net.Server.prototype, 'listen', (call, args, server) => {
    const [options, ...callbacks] = withOptions(args) ?? [];
    if (!options) return call();
    const asked = Number(options.port ?? 0);
    const isOurs = policy.guards.includes('private') && !policy.addresses.some((each) => each.endsWith(`:${asked}`));
    server.prependOnceListener('listening', () => tell({ kind: 'listening', asked, port: server.address()?.port }));
    return isOurs ? call() : call([{ ...options, port: 0, host: '127.0.0.1', ipv6Only: false }, ...callbacks]);
  });
}

function followMoves() {
  wrap(net.Socket.prototype, 'connect', (call, args) => {
    // Node's own callers pass their arguments as one list.
    const [options, ...callbacks] = withOptions(Array.isArray(args[0]) ? args[0] : args) ?? [];
    const port = options && thisMachine.test(String(options.host ?? 'localhost')) && movedPort(Number(options.port));
    return port && port !== Number(options.port)
      ? call([{ ...options, port, host: '127.0.0.1' }, ...callbacks])
      : call();
  });
}

function install() {
  moveServers();
  followMoves();
}

module.exports = { install, tell, whenServing };
