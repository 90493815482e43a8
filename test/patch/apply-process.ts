// The process that the crash tests kill: node apply-process.cjs apply|guard|recover ROOT PATCH_FILE
import { readFileSync, writeSync } from 'node:fs';
import promises from 'node:fs/promises';
import { applyPatch, guardApply } from '../../src/patch/apply';
import { recoverInterruptedApplies } from '../../src/patch/recover';

const [action, root, patchFile] = process.argv.slice(2);
const project = { root, overlay: new Map() };
const patch = JSON.parse(readFileSync(patchFile, 'utf8'));
const waitToBeKilled = () => {
  writeSync(1, 'ready');
  return new Promise<void>((resolve) => setTimeout(resolve, 60_000));
};

const { rename } = promises;
let renamesLeft = Number(process.env.DIE_AT_RENAME);
promises.rename = (from, to) => {
  if (--renamesLeft === 0) process.kill(process.pid, 'SIGKILL');
  return rename(from, to);
};

if (action === 'guard') void guardApply(project, patch, waitToBeKilled);
else {
  writeSync(1, 'ready');
  void (action === 'apply' ? applyPatch(project, patch) : recoverInterruptedApplies());
}
