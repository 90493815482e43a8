import { homedir } from 'node:os';
import path from 'node:path';

/** Fills in the `${…}` of a task or launch configuration. Undefined if it has one that only the editor can fill. */
export function fillVariables(text: string, folder: string): string | undefined {
  const variables = new Map([
    ['workspaceFolder', folder],
    ['workspaceRoot', folder],
    ['workspaceFolderBasename', path.basename(folder)],
    ['userHome', homedir()],
    ['pathSeparator', path.sep],
    ['/', path.sep],
  ]);
  let isComplete = true;
  const filled = text.replace(/\$\{([^{}]*)\}/g, (whole, name: string) => {
    const value = name.startsWith('env:') ? (process.env[name.slice('env:'.length)] ?? '') : variables.get(name);
    isComplete &&= value !== undefined;
    return value ?? whole;
  });
  return isComplete ? filled : undefined;
}
