// Runs `npm ci` unless node_modules already holds the versions in the lock file. It runs before any package exists.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

/**
 * @param {string} folder
 * @returns {string | undefined}
 */
function installedVersion(folder) {
  try {
    return JSON.parse(readFileSync(path.join(root, folder, 'package.json'), 'utf8')).version;
  } catch {
    return undefined;
  }
}

/** @type {{ packages: Record<string, { version?: string, optional?: boolean }> }} */
const lock = JSON.parse(readFileSync(path.join(root, 'package-lock.json'), 'utf8'));
const outdated = Object.entries(lock.packages).find(([folder, { version, optional }]) => {
  if (!folder.startsWith('node_modules/')) return false;
  const installed = installedVersion(folder);
  // An optional package may be for another platform.
  return installed === undefined ? !optional : installed !== version;
});

if (outdated) {
  console.log(`Installing packages: ${outdated[0]} is missing or out of date.`);
  // No package needs its install script, and each of our commands builds what it needs.
  const command = 'npm ci --include=dev --ignore-scripts --prefer-offline';
  // The npm that started us hands down its own flags, and a global install's do not apply here.
  const env = { ...process.env, npm_config_global: 'false', npm_config_location: 'user' };
  process.exitCode = spawnSync(command, { cwd: root, env, stdio: 'inherit', shell: true }).status ?? 1;
}
