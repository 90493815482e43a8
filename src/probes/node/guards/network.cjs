// Lets a run reach only the servers that it started itself, and those that the user allowed.
'use strict';
const dgram = require('node:dgram');
const { readFileSync } = require('node:fs');
const net = require('node:net');
const { hostname } = require('node:os');
const path = require('node:path');
const { isWithin } = require('../events.cjs');
const { policy, report, wrap } = require('./guard.cjs');
const { pipeName, resolveLinks } = require('./policy.cjs');

const thisMachine = /^((.+\.)?localhost|(::ffff:)?127\.[\d.]+|::1?|0\.0\.0\.0)$/;

/**
 * The processes of a run learn of each other's servers from the log.
 * @param {string} target
 */
function isServed(target) {
  try {
    const log = readFileSync(path.join(policy.folder, 'refusals.jsonl'), 'utf8');
    return log.includes(JSON.stringify({ kind: 'served', target }));
  } catch {
    return false;
  }
}

/**
 * @param {unknown} given
 * @param {unknown} port
 * @returns {string | undefined} The target, if it is refused.
 */
function refusedAddress(given, port) {
  const host = String(given || 'localhost').toLowerCase();
  const isLocal = thisMachine.test(host) || host === hostname().toLowerCase();
  const name = isLocal ? '127.0.0.1' : host.includes(':') ? `[${host}]` : host;
  const target = `${name}:${Number(port)}`;
  const isOpen = policy.addresses.includes(target) || (isLocal && isServed(target)) || host.endsWith('.invalid');
  return isOpen || !(Number(port) > 0) ? undefined : target;
}

/** @type {(file: string) => string} */
const socketName = (file) => pipeName(file) ?? (/^(\0|\\\\)/.test(file) ? file : resolveLinks(path.resolve(file)));

/**
 * @param {string} file
 * @returns {string | undefined}
 */
function refusedSocket(file) {
  const target = socketName(file);
  return policy.paths.some((folder) => isWithin(target, folder)) || isServed(target) ? undefined : target;
}

/**
 * It looks like a server that is down, which programs are written to expect.
 * @param {string} target
 */
function refuse(target) {
  report('network', target);
  return Object.assign(new Error(`connect ECONNREFUSED ${target}`), { code: 'ECONNREFUSED', syscall: 'connect' });
}

/** @param {net.AddressInfo | string | null} address */
function noteServer(address) {
  if (address) report('served', typeof address === 'string' ? socketName(address) : `127.0.0.1:${address.port}`);
}

/**
 * @param {any} first Options, a port or a socket file.
 * @param {unknown} second
 * @returns {{ path?: unknown, host?: unknown, port?: unknown }}
 */
function optionsOf(first, second) {
  if (typeof first === 'object') return first ?? {};
  return Number.isNaN(Number(first)) ? { path: first } : { port: first, host: typeof second === 'string' && second };
}

function guardStreams() {
  wrap(net.Socket.prototype, 'connect', (call, args, socket) => {
    // Node's own callers pass their arguments as one list.
    const [first, second] = Array.isArray(args[0]) ? args[0] : args;
    const options = optionsOf(first, second);
    const target = options.path ? refusedSocket(String(options.path)) : refusedAddress(options.host, options.port);
    if (!target) return call();
    const error = refuse(target);
    socket.connecting = true;
    setImmediate(() => socket.destroy(error));
    return socket;
  });
  // The `listening` event comes too late for a program that connects at once.
  wrap(net.Server.prototype, '_listen2', (call, _args, server) => {
    call();
    noteServer(server.address());
  });
}

function guardDatagrams() {
  const { prototype } = dgram.Socket;
  wrap(prototype, 'bind', (call, _args, socket) => {
    socket.prependOnceListener('listening', () => noteServer(socket.address()));
    return call();
  });
  wrap(prototype, 'send', (call, args) => {
    const given = args.filter((each) => typeof each !== 'function');
    // After the data come the port and host; or an offset and length, with or without those.
    const [port, host] = given.slice(typeof given[2] === 'number' ? 3 : 1);
    const target = refusedAddress(host, port);
    if (!target) return call();
    // A datagram may be lost, so its sender needs no error.
    report('network', target);
    if (typeof args.at(-1) === 'function') process.nextTick(args.at(-1), null, 0);
  });
  wrap(prototype, 'connect', (call, [port, host], socket) => {
    const target = refusedAddress(typeof host === 'string' && host, port);
    return target ? void process.nextTick(() => socket.emit('error', refuse(target))) : call();
  });
}

function install() {
  guardStreams();
  guardDatagrams();
}

module.exports = { install };
