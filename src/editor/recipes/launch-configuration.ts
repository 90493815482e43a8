import { existsSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { readEnvFile } from '../../system/env-file';
import { describeCommand, type Recipe } from '../../system/recipe';
import { nearest } from './nearest';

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
  outFiles: z.array(z.string()).nullish(),
  preLaunchTask: z.unknown().optional(),
});
export type Launch = z.infer<typeof launchSchema>;

export function launchLanguage(type: string): 'python' | 'javascript' | undefined {
  if (type === 'debugpy' || type === 'python') return 'python';
  return /^(?:pwa-)?(?:node|chrome|msedge|node-terminal)$/.test(type) ? 'javascript' : undefined;
}

export function startsPythonOrNode({ request, type }: Launch): boolean {
  return request === 'launch' && /^(?:debugpy|python|(?:pwa-)?node)$/.test(type);
}

/**
 * The same program without the debugger. Undefined when the configuration starts no Python or Node program.
 * `folder` is the session's workspace folder, and `defaultPython` stands in when the configuration names none.
 */
export function launchRecipe(launch: Launch, folder: string, defaultPython: string | undefined): Recipe | undefined {
  if (!startsPythonOrNode(launch)) return undefined;
  const isPython = launchLanguage(launch.type) === 'python';
  const start = isPython ? pythonStart(launch, defaultPython) : nodeStart(launch, folder);
  if (!start) return undefined;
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
    env: launchEnvironment(launch, folder),
    interpreter: path.isAbsolute(program) ? program : undefined,
  };
}

export function launchEnvironment({ env, envFile }: Launch, folder: string): Recipe['env'] {
  // Both debuggers start the program without a missing env file.
  return { ...(envFile && readEnvFile(path.resolve(folder, envFile))), ...env };
}

function pythonStart(launch: Launch, defaultPython: string | undefined): string[] | undefined {
  const { program, module, code } = launch;
  const target = program ? [program] : module ? ['-m', module] : code ? ['-c', code] : undefined;
  const python =
    launch.python ?? launch.pythonPath ?? defaultPython ?? (process.platform === 'win32' ? 'python' : 'python3');
  return target && [python, launch.pythonArgs ?? [], target].flat();
}

function nodeStart(
  { program, runtimeExecutable, runtimeArgs, outFiles, cwd }: Launch,
  folder: string,
): string[] | undefined {
  if (!program && !runtimeArgs?.length) return undefined;
  // With nobody to attach, --inspect-brk would wait for ever.
  const kept = (runtimeArgs ?? []).filter((argument) => !argument.startsWith('--inspect'));
  const runtime = runtimeExecutable ?? 'node';
  const local = nearest(path.resolve(folder, cwd ?? '.'), [path.join('node_modules', '.bin', runtime)]);
  const runsAsItIs =
    runtime !== 'node' || kept.some((argument) => /^(?:-r|--require|--import|--loader|--experimental)/.test(argument));
  const entry = program && (runsAsItIs ? program : (compiledFile(program, outFiles ?? [], folder) ?? program));
  return [local ?? runtime, ...kept, ...(entry ? [entry] : [])];
}

/** Given a TypeScript program, the debugger runs what the compiler made of it. */
function compiledFile(program: string, outFiles: readonly string[], folder: string): string | undefined {
  if (!/\.[cm]?ts$/.test(program)) return undefined;
  const parts = path.relative(folder, path.resolve(folder, program.replace(/ts$/, 'js'))).split(path.sep);
  const named = outFiles.filter((glob) => !glob.startsWith('!')).map((glob) => glob.split('*')[0] ?? '');
  const candidates = [...named, 'dist', 'out', 'build'].flatMap((base) =>
    parts.map((_, index) => path.resolve(folder, base, ...parts.slice(index))),
  );
  return candidates.find((candidate) => existsSync(candidate));
}
