import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import path from 'node:path';

/**
 * Makes `npm install --global GIT_URL` work, and does nothing in any other build.
 *
 * npm prepares its temporary clone by running `npm install` there, which inherits `--global`. So it installs no
 * packages, and puts a link to the clone where Tracefix is about to be unpacked. The link dies with the clone.
 * @param {string} root
 * @returns {void}
 */
export function repairGlobalGitInstall(root) {
  const { _PACOTE_NO_PREPARE_: preparingClone, npm_config_global_prefix: prefix } = process.env;
  const isGlobal = process.env.npm_config_global === 'true' || process.env.npm_config_location === 'global';
  if (!preparingClone || !isGlobal || !prefix) return;

  execFileSync(process.execPath, [path.join(root, 'scripts', 'install-packages.mjs')], { stdio: 'inherit' });
  const target = path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'tracefix');
  if (existsSync(target) && lstatSync(target).isSymbolicLink() && realpathSync(target) === realpathSync(root)) {
    unlinkSync(target);
    mkdirSync(target);
  }
}
