// The process that the crash tests kill: node apply-process.cjs apply|guard|recover ROOT PATCH_FILE
import { readFileSync, writeSync } from 'node:fs';
import { applyPatch, guardApply } from '../../src/patch/apply';
import { recoverInterruptedApplies } from '../../src/patch/recover';

const [action, root, patchFile] = process.argv.slice(2);
const project = { root, overlay: new Map() };
const patch = JSON.parse(readFileSync(patchFile, 'utf8'));
const waitToBeKilled = () => {
  writeSync(1, 'ready');
  return new Promise<void>((resolve) => setTimeout(resolve, 60_000));
};

if (action === 'guard') void guardApply(project, patch, waitToBeKilled);
else {
  writeSync(1, 'ready');
  void (action === 'apply' ? applyPatch(project, patch) : recoverInterruptedApplies());
}
