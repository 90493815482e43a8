import { tmpdir } from 'node:os';
import path from 'node:path';
import * as z from 'zod';
import { debugpyFolders } from '../../debugger/python/debugpy';
import { recipeEnvironment } from '../../system/environment';
import { orNothing } from '../../system/errors';
import { parseJson } from '../../system/json';
import { runCommand } from '../../system/process';
import { type Command, describeCommand } from '../../system/recipe';
import { type DoctorFinding, ok, problem, warning } from './finding';

const answerMs = 30_000;
// -c would put the folder that it runs in first on the path.
const pythonQuestion = `import sys; sys.path = [entry for entry in sys.path if entry]
import importlib.util, json
print(json.dumps({"file": sys.executable, "prefix": sys.prefix, "version": list(sys.version_info[:3]), "hasDebugpy": importlib.util.find_spec("debugpy") is not None}))`;
const pythonShape = z.object({
  file: z.string(),
  prefix: z.string(),
  version: z.tuple([z.number(), z.number(), z.number()]),
  hasDebugpy: z.boolean(),
});

export type Python = z.infer<typeof pythonShape>;

/** The last line that a program prints, or undefined when it does not start or fails. */
async function ask(argv: string[], cwd: string, signal: AbortSignal): Promise<string | undefined> {
  const command: Command = { kind: 'argv', argv };
  const env = recipeEnvironment({ command, cwd, env: {} });
  let printed = '';
  const onOutput = (text: string, stream: string): void => void (printed += stream === 'stdout' ? text : '');
  const result = await orNothing(runCommand(command, { cwd, env, timeoutMs: answerMs, onOutput }, signal), signal);
  return result?.exitCode === 0 ? printed.trim().split('\n').at(-1) : undefined;
}

/** `chosen` is the interpreter that the host knows of. Version managers choose by `cwd`. */
export async function findWorkingPython(
  chosen: string | undefined,
  cwd: string | undefined,
  signal: AbortSignal,
): Promise<Python | undefined> {
  const usual = process.platform === 'win32' ? ['python', 'py'] : ['python3', 'python'];
  for (const program of chosen ? [chosen] : usual) {
    const answer = await ask([program, '-B', '-c', pythonQuestion], cwd ?? tmpdir(), signal);
    const python = pythonShape.safeParse(parseJson(answer ?? '')).data;
    if (python) return python;
  }
  return undefined;
}

/** `environments` are the project's virtual environments. */
export function examinePython(
  python: Python | undefined,
  isUsed: boolean,
  environments: readonly string[],
): DoctorFinding {
  if (!python) {
    if (!isUsed) return ok('python', 'Not found, and not needed here.');
    return problem(
      'python',
      'No working Python was found.',
      "Install Python 3.9 or later, or activate the project's environment.",
    );
  }
  const [major, minor] = python.version;
  const detail = `${python.version.join('.')} at ${python.file}.`;
  if (major === 3 && minor < 9)
    return warning('python', detail, 'Recorded values and the debugger need Python 3.9 or later.');
  const [own] = environments;
  if (!own || environments.some((folder) => path.relative(folder, python.prefix) === '')) return ok('python', detail);
  const remedy = `Activate that environment, or name its interpreter in your command.`;
  return warning('python', `${detail} The project has its own environment, ${own}, which is not in use.`, remedy);
}

export async function examineDebugpy(python: Python, extensionFolders: readonly string[]): Promise<DoctorFinding> {
  if (python.hasDebugpy) return ok('debugpy', 'Installed for that Python.');
  const [folder] = await debugpyFolders({ extensionFolders });
  if (folder) return ok('debugpy', `The copy in ${folder} is used.`);
  const install = describeCommand({ kind: 'argv', argv: [python.file, '-m', 'pip', 'install', 'debugpy'] });
  const remedy = `Run ${install}, or let Tracefix install a private copy when it asks.`;
  return warning('debugpy', 'Not found, so Python programs cannot be debugged yet.', remedy);
}

export async function examineNode(
  isUsed: boolean,
  cwd: string | undefined,
  signal: AbortSignal,
): Promise<DoctorFinding> {
  const answer = await ask(
    ['node', '-p', 'process.versions.node + " at " + process.execPath'],
    cwd ?? tmpdir(),
    signal,
  );
  if (answer) return ok('node', `${answer.trim()}.`);
  if (!isUsed) return ok('node', 'Not found, and not needed here.');
  return problem('node', 'No working Node was found.', 'Install Node, and put it on PATH.');
}
