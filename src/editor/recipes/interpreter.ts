import { existsSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import type { Failure } from '../../failures/failure';
import { rootHolding } from '../workspace';
import { nearest } from './nearest';

const pythonInEnvironment = process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python';

/** The Python that most likely ran: by the traceback's own paths, the Python extension, then the nearest venv. */
export async function findPython(failure: Failure | undefined, cwd: string): Promise<string | undefined> {
  const inVenvs = ['.venv', 'venv', 'env'].map((name) => path.join(name, pythonInEnvironment));
  return (
    (failure && fromFrames(failure)) ??
    (await fromPythonExtension(cwd)) ??
    nearest(cwd, inVenvs, rootHolding(cwd) ?? cwd)
  );
}

function fromFrames({ frames, causes }: Failure): string | undefined {
  for (const { file } of [...frames, ...causes.flatMap((cause) => cause.frames)]) {
    const packages = /[\\/]lib(?:64)?[\\/](?:python[\d.]+t?[\\/])?site-packages[\\/]/i.exec(file);
    const environment = packages && file.slice(0, packages.index);
    if (!environment || !['pyvenv.cfg', 'conda-meta'].some((name) => existsSync(path.join(environment, name))))
      continue;
    const python = [pythonInEnvironment, 'python.exe'].map((name) => path.join(environment, name)).find(existsSync);
    if (python) return python;
  }
  return undefined;
}

interface PythonApi {
  readonly environments?: { getActiveEnvironmentPath?(resource: vscode.Uri): unknown };
}

async function fromPythonExtension(cwd: string): Promise<string | undefined> {
  try {
    const api = await vscode.extensions.getExtension<PythonApi>('ms-python.python')?.activate();
    const active = z
      .object({ path: z.string() })
      .parse(api?.environments?.getActiveEnvironmentPath?.(vscode.Uri.file(cwd))).path;
    // The path is an interpreter, an environment's folder, or the bare word "python".
    return path.isAbsolute(active) ? [path.join(active, pythonInEnvironment), active].find(existsSync) : undefined;
  } catch {
    return undefined;
  }
}
