// The hang probe's own thread. A few times a second it writes what each of the program's threads is doing.
'use strict';
const { Session } = require('node:inspector');
const { setTimeout: sleep } = require('node:timers/promises');
const { threadId, workerData } = require('node:worker_threads');
const { append, isOwn } = require('./shared.cjs');
const { InspectedThread } = require('./thread.cjs');

/** @typedef {import('./hang.cjs').Stock} Stock */
/** @typedef {InstanceType<typeof InspectedThread>} Thread */
/** @typedef {import('./shared.cjs').Site} Site */

/** @type {{ port: import('node:worker_threads').MessagePort, wantsStack: Int32Array, intervalMs: number }} */
const { port, wantsStack, intervalMs } = workerData;
const session = new Session();
/** @type {Thread['post']} */
const post = (method, params) =>
  new Promise((resolve) => session.post(method, params, (_error, result) => resolve(result)));
const main = new InspectedThread(post);
/** @type {Map<string, { name: string, thread: Thread, replies: Map<number, (result: unknown) => void> }>} */
const workers = new Map();
/** @type {{ stock?: Stock, blockedAt?: Site[] | null, asked?: boolean, connected?: boolean, lastId: number }} */
const state = { lastId: 0 };

/** A wrapper such as npm runs none of the user's code and is seldom busy, so it is mostly spared this. */
function connect() {
  if (state.connected) return;
  state.connected = true;
  session.connectToMainThread();
  session.on('inspectorNotification', (notification) => void main.receive(notification));
  session.on('NodeWorker.attachedToWorker', ({ params: { sessionId, workerInfo } }) => {
    if (workerInfo.url.endsWith('watch/sampler.cjs') || workerInfo.title === `Worker ${threadId}`) return;
    const replies = new Map();
    const thread = new InspectedThread((method, params) => {
      const id = ++state.lastId;
      void post('NodeWorker.sendMessageToWorker', { sessionId, message: JSON.stringify({ id, method, params }) });
      return new Promise((resolve) => replies.set(id, resolve));
    });
    workers.set(sessionId, { name: `Worker ${workerInfo.workerId}`, thread, replies });
    void thread.post('Debugger.enable');
  });
  session.on('NodeWorker.detachedFromWorker', ({ params }) => workers.delete(params.sessionId));
  session.on('NodeWorker.receivedMessageFromWorker', ({ params }) => {
    const [worker, message] = [workers.get(params.sessionId), JSON.parse(params.message)];
    worker?.replies.get(message.id)?.(message.result);
    if (!worker?.replies.delete(message.id)) void worker?.thread.receive(message);
  });
  void post('Debugger.enable');
  void post('NodeWorker.enable', { waitForDebuggerOnStart: false });
}

/**
 * @param {Thread} thread
 * @returns {Promise<Thread['frames']>} Undefined when the thread runs no JavaScript just now.
 */
async function pause(thread) {
  thread.frames = undefined;
  const read = new Promise((resolve) => (thread.onRead = () => resolve(undefined)));
  void thread.post('Debugger.pause');
  await Promise.race([read, sleep(300)]);
  if (thread.paused) await Promise.race([read, sleep(5000)]);
  return thread.frames;
}

/** @param {Site[]} sites */
function framesOf(sites) {
  return sites
    .filter(({ file }) => file)
    .map((site) => main.scripts.original(site))
    .reverse();
}

/** @param {Stock} stock */
async function describeIdle({ handles, awaits, work, activeMs }) {
  if (awaits.length > 0 || handles.some(({ sites }) => sites.some(({ file }) => isOwn(file)))) connect();
  const hasInterval = state.connected && handles.some(({ name }) => name.startsWith('interval'));
  const callbacks = hasInterval ? await Promise.race([main.readCallbacks(), sleep(1000)]) : undefined;
  const { frames: timerFrames } = main;
  main.frames = undefined;
  return {
    work,
    activeMs,
    handles: handles.map(({ sites, ...handle }) => ({ ...handle, frames: framesOf(sites) })),
    stacks: [
      ...(timerFrames?.some(({ own }) => own)
        ? [{ id: 'timers', name: 'timer loop', kind: 'timer', frames: timerFrames }]
        : []),
      ...[...(callbacks ?? [])].map(([id, frame]) => ({
        id: `interval-${id}`,
        name: 'interval',
        kind: 'interval',
        frames: [frame],
      })),
      ...awaits.map(({ id, sites, joins, made }) => ({
        id: `await-${id}`,
        name: 'pending await',
        kind: 'task',
        joins,
        frames: framesOf(sites),
        made: made && framesOf(made).findLast(({ own }) => own),
      })),
    ],
  };
}

async function describeBusy() {
  connect();
  const frames = state.blockedAt ? framesOf(state.blockedAt) : ((await pause(main)) ?? []);
  main.frames = undefined;
  return { stacks: [{ id: 'main', name: 'main thread', kind: 'thread', frames }] };
}

async function sampleForEver() {
  port.on('message', (/** @type {import('./hang.cjs').Message} */ message) => {
    Object.assign(state, message, 'stock' in message && { asked: false });
  });
  for (await sleep(intervalMs); ;) {
    if (!state.asked) port.postMessage('take stock');
    Object.assign(state, { asked: true, stock: undefined });
    Atomics.store(wantsStack, 0, state.connected ? 1 : 0);
    await sleep(intervalMs);
    Atomics.store(wantsStack, 0, 0);
    const sample = state.stock ? await describeIdle(state.stock) : await describeBusy();
    const others = await Promise.all(
      [...workers].map(async ([id, { name, thread }]) => ({
        id,
        name,
        kind: 'thread',
        frames: (await pause(thread)) ?? [],
      })),
    );
    const { user, system } = process.cpuUsage();
    const stacks = [...sample.stacks, ...others.filter(({ frames }) => frames.length > 0)];
    append({ at: Date.now(), language: 'javascript', cpuMs: (user + system) / 1000, ...sample, stacks });
  }
}

void sampleForEver();
