// Activates before Tracefix, so that it sees every timer and process that Tracefix starts.
const { createHook } = require('node:async_hooks');
const fs = require('node:fs');
const path = require('node:path');
const { monitorEventLoopDelay } = require('node:perf_hooks');
const { setTimeout: sleep } = require('node:timers/promises');
const v8 = require('node:v8');
const vm = require('node:vm');
const vscode = require('vscode');

const folder = process.env.TRACEFIX_WEIGHT_FOLDER ?? '';
const ownCode = /tracefix\.tracefix-[\d.]+[\\/]dist[\\/]/;
const live = new Set();
let started = 0;
const hook = createHook({
  init(id, type) {
    if (!['Timeout', 'PROCESSWRAP', 'WORKER'].includes(type) || !ownCode.test(new Error().stack ?? '')) return;
    started++;
    live.add(id);
  },
  destroy: (id) => live.delete(id),
});

/** @param {() => unknown} holds */
async function until(holds, limitMs = 120_000) {
  const start = Date.now();
  while (!holds() && Date.now() - start < limitMs) await sleep(20);
  return Date.now() - start;
}

const schedulerFile = '/proc/thread-self/schedstat';
const hasSchedulerFile = fs.existsSync(schedulerFile);

/** The time so far, in ms: by the clock, on a core, and ready to run while others had the cores (Linux only). */
function threadTimes() {
  const thread = /** @type {typeof process & { threadCpuUsage(): NodeJS.CpuUsage }} */ (process);
  const { user, system } = thread.threadCpuUsage();
  const queued = hasSchedulerFile ? Number(fs.readFileSync(schedulerFile, 'latin1').split(' ')[1]) / 1e6 : 0;
  return { clock: performance.now(), cpu: (user + system) / 1000, queued };
}

/**
 * By the clock; then in CPU time; then by the clock less the wait for a core, which the browser competes for.
 * @param {() => PromiseLike<unknown>} work
 */
async function longestHold(work) {
  const delay = monitorEventLoopDelay({ resolution: 1 });
  let last = threadTimes();
  let [cpuMs, unqueuedMs] = [0, 0];
  const ticks = setInterval(() => {
    const now = threadTimes();
    cpuMs = Math.max(cpuMs, now.cpu - last.cpu);
    unqueuedMs = Math.max(unqueuedMs, now.clock - last.clock - (now.queued - last.queued));
    last = now;
  }, 1);
  delay.enable();
  await sleep(10);
  await work();
  await sleep(10);
  delay.disable();
  clearInterval(ticks);
  return { ms: delay.max / 1e6, cpuMs, unqueuedMs };
}

async function heapBytes() {
  await until(() => live.size === 0, 10_000);
  await sleep(2000);
  v8.setFlagsFromString('--expose-gc');
  for (let round = 0; round < 3; round++) vm.runInNewContext('gc')();
  return process.memoryUsage().heapUsed;
}

/** A terminal command and an open script start two of the editor's own extensions, whose loading is not Tracefix's. */
async function startOtherExtensions() {
  await vscode.extensions.getExtension('vscode.npm')?.activate();
  const script = await vscode.workspace.openTextDocument({ language: 'javascript', content: 'let a = ;' });
  await vscode.window.showTextDocument(script);
  await until(() => vscode.languages.getDiagnostics(script.uri).length > 0);
  await sleep(3000);
}

/** @param {string} name */
function untilFailureIn(name) {
  /** @type {(entry: [vscode.Uri, vscode.Diagnostic[]]) => boolean} */
  const isIt = ([uri, found]) => uri.path.endsWith(name) && found.some(({ source }) => source === 'Tracefix');
  return until(() => vscode.languages.getDiagnostics().some(isIt));
}

/**
 * Debugs the newest failure. The benchmark drives the panel, and the two sides signal each other with files.
 * @param {string} name
 */
async function timeFix(name) {
  const reached = (/** @type {string} */ step) => until(() => fs.existsSync(path.join(folder, `${name}-${step}`)));
  const toQuestion = await longestHold(async () => {
    await vscode.commands.executeCommand('tracefix.debug');
    await reached('asked');
  });
  const toVerdict = await longestHold(() => {
    fs.writeFileSync(path.join(folder, `${name}-timing`), '');
    return reached('verified');
  });
  return { toQuestion, toVerdict };
}

async function measure() {
  const terminal = vscode.window.createTerminal();
  await until(() => terminal.shellIntegration);
  const loaded = Object.keys(require.cache).filter((file) => ownCode.test(file));
  const activation = {
    files: loaded.length,
    bytes: loaded.reduce((sum, file) => sum + fs.statSync(file).size, 0),
    // The editor starts one timer of no length when an MCP server is registered, which has long fired.
    live: live.size,
  };

  await startOtherExtensions();
  let ended = 0;
  let printed = 0;
  vscode.window.onDidEndTerminalShellExecution(() => ended++);
  /** @param {number} commands */
  const fail = async (commands) => {
    for (let count = 0; count < commands; count++, printed += 20) {
      const before = ended;
      terminal.shellIntegration?.executeCommand(`node fail.js ${printed}`);
      await until(() => ended > before);
    }
  };
  const markers = () => vscode.languages.getDiagnostics(vscode.Uri.file(path.join(folder, 'fail.js')));
  const firstFailure = await longestHold(() => fail(1).then(() => until(() => markers().length > 0)));
  // The list is full after 200, so what follows should cost nothing that stays.
  await fail(14);
  const heaps = [await heapBytes()];
  for (let half = 0; half < 2; half++) heaps.push(await fail(25).then(heapBytes));
  const lastLine = Math.max(...markers().map(({ range }) => range.start.line + 1));

  // Opening a file is the editor's own work, so it shows how much of a hold this machine gives without Tracefix.
  const plainFile = await longestHold(async () => {
    const plain = vscode.Uri.file(path.join(folder, 'plain.js'));
    await vscode.window.showTextDocument(plain, { viewColumn: vscode.ViewColumn.Beside });
    await sleep(3000);
  });
  const sampleRun = await longestHold(async () => {
    await vscode.commands.executeCommand('tracefix.runSample');
    await untilFailureIn('/playlist.js');
  });
  const sample = await timeFix('sample');
  terminal.shellIntegration?.executeCommand('node large.js');
  await untilFailureIn('/large.js');
  const large = await timeFix('large');
  await sleep(3000);
  const quietAfterMs = 3000 + (await until(() => live.size === 0, 60_000));
  const before = started;
  await sleep(3000);
  const idle = { live: live.size + started - before, seen: started, quietAfterMs };
  const holds = { firstFailure, plainFile, sampleRun, sample, large };
  return { activation, ...holds, heaps, listed: markers().length, lastLine, printed, idle };
}

exports.activate = () => {
  // The hook slows activation down, so it is off in the windows that time it.
  if (fs.existsSync(path.join(folder, 'watch'))) {
    Error.stackTraceLimit = 30;
    hook.enable();
  }
  vscode.commands.registerCommand('weightProbe.measure', async () =>
    fs.writeFileSync(path.join(folder, 'weight.json'), JSON.stringify(await measure())),
  );
};
