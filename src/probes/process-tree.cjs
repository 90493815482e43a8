// Finds and ends everything that a command started. Used by Tracefix itself and by its watchdog.
'use strict';
const { execFile } = require('node:child_process');
const { readdir, readFile } = require('node:fs/promises');

/**
 * @typedef {object} Tree
 * @property {number} pid The first process, which leads its own process group.
 * @property {string} marker The name of an environment variable that only this tree has.
 */
/** @typedef {{ pid: number, parent: number, group: number, environment: string }} ProcessRow */

/**
 * @param {string} file
 * @param {string[]} args
 * @returns {Promise<string>} What it printed, whatever its status.
 */
function outputOf(file, args) {
  const options = { timeout: 10_000, maxBuffer: 256 * 1024 * 1024 };
  return new Promise((resolve) => execFile(file, args, options, (_error, output) => resolve(output)));
}

/** @returns {Promise<Set<string>>} The ids of today's processes, where listing them is cheap. */
async function runningProcessIds() {
  const names = process.platform === 'linux' ? await readdir('/proc').catch(() => []) : [];
  return new Set(names.filter((name) => /^\d+$/.test(name)));
}

/**
 * @param {ReadonlySet<string>} older
 * @returns {Promise<ProcessRow[]>}
 */
async function listProcesses(older) {
  if (process.platform !== 'linux') {
    // -E appends the environment on macOS, and -e on the other BSDs.
    const flag = process.platform === 'darwin' ? '-E' : '-e';
    const table = await outputOf('ps', [flag, '-axww', '-o', 'pid=,ppid=,pgid=,command=']);
    return [...table.matchAll(/^ *(\d+) +(\d+) +(\d+) (.*)$/gm)].map(([, pid, parent, group, environment = '']) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      environment,
    }));
  }
  /** @type {ProcessRow[]} */
  const rows = [];
  for (const id of await runningProcessIds()) {
    if (older.has(id)) continue;
    const [status = '', environment = ''] = await Promise.all(
      ['stat', 'environ'].map((name) => readFile(`/proc/${id}/${name}`, 'latin1').catch(() => '')),
    );
    const [state, parent, group] = status.slice(status.lastIndexOf(')') + 2).split(' ');
    if (state && state !== 'Z')
      rows.push({ pid: Number(id), parent: Number(parent), group: Number(group), environment });
  }
  return rows;
}

/** @param {number} pid Negative for a group. */
function kill(pid) {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has already ended.
  }
}

/**
 * A process that left the group is known by the marker in its environment, or by a parent that is a member.
 * @param {Tree} tree
 * @param {ReadonlySet<string>} [older] Processes that were there before the tree, and need not be read.
 * @returns {Promise<void>}
 */
async function endTree(tree, older = new Set()) {
  if (process.platform === 'win32') {
    const options = { timeout: 10_000, windowsHide: true };
    /** @type {import('node:child_process').ExecFileException | null} */
    const error = await new Promise((done) => execFile('taskkill', ['/pid', `${tree.pid}`, '/t', '/f'], options, done));
    // 128 says that it has ended. If taskkill is missing or forbidden, the wait for the first process must still end.
    if (error && error.code !== 128) kill(tree.pid);
    return;
  }
  // Members may fork while they are being listed, so look again until none is left.
  for (let round = 0; round < 10; round++) {
    const rows = await listProcesses(older);
    const marked = rows.filter((row) => row.group === tree.pid || row.environment.includes(`${tree.marker}=`));
    const members = new Set(marked.map((row) => row.pid));
    for (const member of members) for (const row of rows) if (row.parent === member) members.add(row.pid);
    if (round === 0) kill(-tree.pid);
    if (members.size === 0) return;
    members.forEach((pid) => kill(pid));
  }
}

module.exports = { endTree, runningProcessIds };
