import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parse as parseEnvFile } from 'dotenv';
import * as z from 'zod';
import { describeCommand, type Recipe } from '../../system/recipe';

const text = z.string().nullish();
const words = z.union([z.array(z.coerce.string()), z.string()]).nullish();

/** The parts of a resolved launch configuration that decide what runs. */
export const launchSchema = z.object({
  type: z.string(),
  request: z.string(),
  program: text,
  module: text,
  code: text,
  args: words,
  cwd: text,
  env: z.record(z.string(), z.union([z.null(), z.coerce.string()])).nullish(),
  envFile: text,
  python: words,
  pythonPath: text,
  pythonArgs: z.array(z.string()).nullish(),
  runtimeExecutable: text,
  runtimeArgs: z.array(z.string()).nullish(),
  preLaunchTask: z.unknown().optional(),
});
export type Launch = z.infer<typeof launchSchema>;

export function launchLanguage(type: string): 'python' | 'javascript' | undefined {
  if (type === 'debugpy' || type === 'python') return 'python';
  return /^(?:pwa-)?(?:node|chrome|msedge|node-terminal)$/.test(type) ? 'javascript' : undefined;
}

/**
 * The same program without the debugger. Undefined when the configuration starts no Python or Node program.
 * `folder` is the session's workspace folder, and `defaultPython` stands in when the configuration names none.
 */
export function launchRecipe(launch: Launch, folder: string, defaultPython: string | undefined): Recipe | undefined {
  const isPython = launchLanguage(launch.type) === 'python';
  const start = isPython
    ? pythonStart(launch, defaultPython)
    : /^(?:pwa-)?node$/.test(launch.type)
      ? nodeStart(launch)
      : undefined;
  if (!start || launch.request !== 'launch') return undefined;
  const cwd = path.resolve(folder, launch.cwd ?? (isPython && launch.program ? path.dirname(launch.program) : '.'));
  const [program = ''] = start;
  const args = launch.args ?? [];
  return {
    // Arguments given as one string are the shell's to split.
    command:
      typeof args === 'string'
        ? { kind: 'shell', line: `${describeCommand({ kind: 'argv', argv: start })} ${args}` }
        : { kind: 'argv', argv: [...start, ...args] },
    cwd,
    env: { ...readEnvFile(launch.envFile && path.resolve(folder, launch.envFile)), ...launch.env },
    interpreter: path.isAbsolute(program) ? program : undefined,
  };
}

function pythonStart(launch: Launch, defaultPython: string | undefined): string[] | undefined {
  const { program, module, code } = launch;
  const target = program ? [program] : module ? ['-m', module] : code ? ['-c', code] : undefined;
  const python =
    launch.python ?? launch.pythonPath ?? defaultPython ?? (process.platform === 'win32' ? 'python' : 'python3');
  return target && [python, launch.pythonArgs ?? [], target].flat();
}

function nodeStart({ program, runtimeExecutable, runtimeArgs }: Launch): string[] | undefined {
  if (!program && !runtimeArgs?.length) return undefined;
  // With nobody to attach, --inspect-brk would wait for ever.
  const kept = (runtimeArgs ?? []).filter((argument) => !argument.startsWith('--inspect'));
  return [runtimeExecutable ?? 'node', ...kept, ...(program ? [program] : [])];
}

function readEnvFile(file: string | null | undefined): Record<string, string> {
  try {
    return file ? parseEnvFile(readFileSync(file)) : {};
  } catch {
    // Both debuggers start the program without a missing env file.
    return {};
  }
}
