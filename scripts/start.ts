import { randomBytes } from 'node:crypto';
import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { describeError } from '../src/system/errors';
import { startCodeServer, writeSettings } from './code-server';
import { findProgram, repositoryRoot, run, runScript } from './commands';
import { installCodeServer } from './tools/code-server';
import { build, packageExtension, vsixPath } from './vsix';

function makeTemporaryFolder(): string {
  return mkdtempSync(path.join(realpathSync(tmpdir()), 'tracefix-start-'));
}

/** Accepting a fix edits the example, so the editor gets a copy. It is kept, as the user may have worked in it. */
function copyExamples(): string {
  const folder = path.join(makeTemporaryFolder(), 'examples');
  cpSync(path.join(repositoryRoot, 'examples'), folder, { recursive: true });
  return folder;
}

function whatToTry(folder: string): string {
  return [
    `The editor has a copy of examples/, in ${folder}. To try Tracefix:`,
    '  1. Open a terminal there (Ctrl+`) and run: node node/typo.js   (or: python3 python/typo.py)',
    '  2. Right-click the terminal (Shift+right-click on Windows) and choose "Debug with AI".',
    '  3. Choose "Run and verify", read the diff and its checks, and press Accept.',
    '  4. Run the program again.',
    'Those two need no model. README.md in that folder lists the ones that do.',
  ].join('\n');
}

function findDesktopEditor(): string | undefined {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) return undefined;
  const macCode = '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code';
  const program = findProgram('code', macCode, 'code-insiders', 'codium');
  // In a remote window's terminal, `code` is a stub that cannot load an extension from a folder.
  return program?.includes('remote-cli') ? undefined : program;
}

async function openDesktopEditor(): Promise<boolean> {
  const program = findDesktopEditor();
  if (!program) return false;
  const folder = copyExamples();
  await run(program, ['--new-window', `--extensionDevelopmentPath=${repositoryRoot}`, folder]);
  console.log(`\n${whatToTry(folder)}\nIf VS Code asks, trust the folder: Tracefix runs nothing in Restricted Mode.`);
  return true;
}

async function serveEditor(): Promise<boolean> {
  const command = await installCodeServer();
  if (!command) return false;
  await packageExtension();
  const profile = makeTemporaryFolder();
  // Other users of this machine can reach loopback too, and the editor has a terminal.
  const password = randomBytes(9).toString('hex');
  // What npm sets for this script would mislead npm and nvm in the editor's terminals.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('npm_')));
  try {
    writeSettings(profile, {});
    const server = await startCodeServer({
      command,
      profile,
      env,
      vsix: vsixPath,
      trusted: true,
      password,
    });
    const stopped = new Promise<boolean>((resolve) => {
      for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve(true));
      void server.ended.then(() => resolve(false));
    });
    const folder = copyExamples();
    console.log(`\nOpen      ${server.urlFor(folder).href}\nPassword  ${password}\n`);
    console.log(`${whatToTry(folder)}\n\nPress Ctrl+C to stop.`);
    if (!(await stopped)) throw new Error('code-server ended by itself.');
    await server.stop();
    return true;
  } finally {
    rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
  }
}

async function openAnEditor(): Promise<boolean> {
  for (const open of [openDesktopEditor, serveEditor]) {
    try {
      if (await open()) return true;
    } catch (error) {
      console.error(describeError(error));
    }
  }
  return false;
}

runScript(async () => {
  await build({ fast: true });
  const hasTerminal = process.stdin.isTTY && process.stdout.isTTY;
  if (hasTerminal && (await openAnEditor())) return;
  const reason = hasTerminal
    ? 'No editor could be opened (that takes VS Code, code-server or micromamba on PATH)'
    : 'No terminal is attached';
  console.log(`${reason}, so here is an example fixed on the command line.\n`);
  await run(process.execPath, ['dist/cli.js', 'demo']);
});
