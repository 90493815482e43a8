import { open } from 'node:fs/promises';
import path from 'node:path';
import { TracefixError } from '../system/errors';
import { describeCommand, type Command } from '../system/recipe';
import type { DebugLanguage } from './port';

const programs: readonly (readonly [RegExp, DebugLanguage])[] = [
  [/^(?:python[\d.]*w?|py|pytest|py\.test|uv|poetry|pipenv|pdm|hatch|tox|nox)$/, 'python'],
  [/^(?:node|nodejs|npm|npx|pnpm|pnpx|yarn|tsx|ts-node|jest|vitest|mocha)$/, 'javascript'],
];
const notAProgram = /^(?:-|\w+=|(?:env|exec|time|nice|sh|bash|dash|zsh|cmd|\/c|pwsh|powershell)$)/;
const ignoresEnvironment = /\bpython[\d.]*(?:\.exe)?['"]?(?: +-\w+)*? +-[bBdOqsuvP]*[IES]/;

/** The words that name the programs of a shell text. */
function programsIn(text: string): string[] {
  return text.split(/[;&|\n()]/).flatMap((command) => {
    const words = command.match(/(?:[^\s'"]|'[^']*'|"[^"]*")+/g) ?? [];
    const word = words.find((each) => !notAProgram.test(each) && !notAProgram.test(path.basename(each)));
    return word === undefined || word.startsWith('#') ? [] : word.replace(/^['"]|['"]$/g, '');
  });
}

function languageByName(word: string): DebugLanguage | undefined {
  const name = path.win32.basename(word).replace(/\.(?:exe|cmd|bat)$/i, '');
  return programs.find(([pattern]) => pattern.test(name))?.[1];
}

async function readStart(file: string): Promise<string | undefined> {
  const handle = await open(file).catch(() => undefined);
  try {
    const read = await handle?.read(Buffer.alloc(16_384), 0, 16_384, 0).catch(() => undefined);
    return read?.buffer.toString('utf8', 0, read.bytesRead);
  } finally {
    await handle?.close();
  }
}

/** A script is known by its first line, and a shell script or a makefile by what it starts. */
async function languageByContent(word: string, folders: readonly string[]): Promise<DebugLanguage | undefined> {
  for (const folder of folders) {
    const text = await readStart(path.resolve(folder, word === 'make' ? 'Makefile' : word));
    if (text === undefined) continue;
    if (!text.startsWith('#!') && word !== 'make' && !word.endsWith('.sh')) return undefined;
    return programsIn(text.replace(/^#!/, '').replace(/^\t[@-]+/gm, ''))
      .map(languageByName)
      .find(Boolean);
  }
  return undefined;
}

/** Which debugger a command needs. Throws when there is none for it. */
export async function languageOfCommand(command: Command, cwd: string, env: NodeJS.ProcessEnv): Promise<DebugLanguage> {
  const shown = describeCommand(command);
  const line = command.kind === 'argv' && /^-\w*c$/.test(command.argv[1] ?? '') ? command.argv[2] : undefined;
  const words = [...programsIn(shown), ...programsIn(line ?? '')];
  const folders = [cwd, ...(env.PATH ?? '').split(path.delimiter)];
  let language = words.map(languageByName).find(Boolean);
  for (const word of words) language ??= await languageByContent(word, folders);
  if (!language) {
    const nextStep =
      'Give a Python or Node command that is installed, such as "python app.py", "node app.js" or "npm test".';
    throw new TracefixError('not-debuggable', `"${shown}" is not a command that can be debugged.`, nextStep);
  }
  if (language === 'python' && ignoresEnvironment.test(shown))
    throw new TracefixError(
      'not-debuggable',
      'With -I, -E or -S, Python cannot load the debugger.',
      'Leave that option out.',
    );
  return language;
}
