// Starts only the programs that a guard can hold, and keeps the guards in their environment.
'use strict';
const childProcess = require('node:child_process');
const path = require('node:path');
const { report, wrap } = require('./guard.cjs');

const inherited = { ...process.env };
const preload = path.join(__dirname, '..', 'preload.cjs').replaceAll('\\', '/');

/**
 * @param {NodeJS.ProcessEnv} given
 * @returns {NodeJS.ProcessEnv}
 */
function withGuards(given) {
  const ours = Object.entries(inherited).filter(([name]) =>
    /^(TRACEFIX_|PYTHONDONTWRITEBYTECODE|TMPDIR$|TE?MP$)/.test(name),
  );
  const env = { ...Object.fromEntries(ours), ...given };
  const python = inherited.TRACEFIX_PYTHON_PROBES ?? '';
  if (!env.PYTHONPATH?.includes(python)) env.PYTHONPATH = [python, env.PYTHONPATH].filter(Boolean).join(path.delimiter);
  if (!env.NODE_OPTIONS?.includes(preload))
    env.NODE_OPTIONS = `--require ${JSON.stringify(preload)} ${env.NODE_OPTIONS ?? ''}`.trim();
  return env;
}

/**
 * @param {import('./programs.cjs').Started} command
 * @param {unknown} cwd
 * @param {NodeJS.ProcessEnv} env
 * @returns {string | undefined} If it is refused, a program to start in its place. That fails as a missing one does.
 */
function standIn(command, cwd, env) {
  const folder = cwd instanceof URL ? require('node:url').fileURLToPath(cwd) : String(cwd || '.');
  const refusals = require('./programs.cjs').findRefusals(command, path.resolve(folder), env);
  for (const { kind, target } of refusals) report(kind, target);
  return refusals[0] && path.join('Tracefix refused', path.basename(refusals[0].target));
}

function install() {
  wrap(childProcess.ChildProcess.prototype, 'spawn', (call, [options]) => {
    /** @type {string[]} */
    const pairs = options.envPairs ?? [];
    const env = withGuards(Object.fromEntries(pairs.map((pair) => /^(.[^=]*)=(.*)$/s.exec(pair)?.slice(1) ?? [])));
    const file = standIn([options.file, ...options.args.slice(1)], options.cwd, env) ?? options.file;
    return call([{ ...options, file, envPairs: Object.entries(env).map((pair) => pair.join('=')) }]);
  });
  for (const name of ['spawnSync', 'execFileSync', 'execSync']) {
    wrap(childProcess, name, (call, [file, ...rest]) => {
      const args = Array.isArray(rest[0]) ? rest[0].map(String) : [];
      const given = rest.find((each) => each && !Array.isArray(each)) ?? {};
      const options = { ...given, env: withGuards(given.env ?? process.env) };
      const shell = typeof given.shell === 'string' ? given.shell : undefined;
      const isLine = name === 'execSync' || given.shell;
      const refused = standIn(
        isLine ? { line: [file, ...args].join(' '), shell } : [file, ...args],
        given.cwd,
        options.env,
      );
      if (name === 'execSync') return call([file, { ...options, ...(refused && { shell: refused }) }]);
      return call(refused ? [refused, [], { ...options, shell: false }] : [file, args, options]);
    });
  }
}

module.exports = { install };
