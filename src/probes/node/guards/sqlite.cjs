// SQLite writes from C, past the guard on files. A database outside the copy is opened as a private copy.
'use strict';
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { policy, wrap } = require('./guard.cjs');

/**
 * @param {unknown} given A path or a `file:` URI.
 * @returns {unknown}
 */
function privateDatabase(given) {
  const text = String(given);
  const [, inUri, query = ''] = /^file:(?:\/\/[^/]*)?(?:\/(?=\w:))?([^?]*)(.*)$/.exec(text) ?? [];
  const name = inUri === undefined ? text : decodeURIComponent(inUri);
  if (name === '' || name === ':memory:' || query.includes('mode=memory')) return given;
  const real = policy.refusedWrite(path.resolve(name));
  if (!real || !fs.existsSync(path.dirname(real))) return given;
  // The same name as in tracefix_guard_files.py, so that the processes of a run share it.
  const copy = path.join(policy.folder, `${createHash('sha256').update(real).digest('hex').slice(0, 16)}.sqlite`);
  for (const ending of fs.existsSync(copy) ? [] : ['-wal', '-journal', ''])
    if (fs.existsSync(real + ending)) fs.copyFileSync(real + ending, copy + ending, fs.constants.COPYFILE_FICLONE);
  return inUri === undefined ? copy : `file:${encodeURI(copy.replaceAll('\\', '/'))}${query}`;
}

/**
 * @param {any} owner
 * @param {string} name Of a class whose first argument is the database.
 */
function redirect(owner, name) {
  if (typeof owner?.[name] !== 'function') return;
  /** @type {ProxyHandler<Function>} */
  const handler = {
    construct: (target, [file, ...rest], made) => Reflect.construct(target, [privateDatabase(file), ...rest], made),
  };
  Reflect.set(owner, name, new Proxy(owner[name], handler));
}

function install() {
  wrap(process, 'dlopen', (call, [addon, file]) => {
    const result = call();
    if (/sqlite/i.test(String(file))) redirect(addon.exports, 'Database');
    return result;
  });
  if (!require('node:module').isBuiltin('node:sqlite')) return;
  // Loading it prints a warning, which is the program's to cause.
  const { emitWarning } = process;
  process.emitWarning = () => undefined;
  try {
    redirect(require(`node:${'sqlite'}`), 'DatabaseSync');
  } finally {
    process.emitWarning = emitWarning;
  }
}

module.exports = { install };
