import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { advice } from '../../../system/advice';
import { TracefixError } from '../../../system/errors';

function candidates({ PATH = '', PROGRAMFILES, LOCALAPPDATA, ...env }: NodeJS.ProcessEnv): string[] {
  const within = (folders: readonly (string | undefined)[], names: readonly string[]): string[] =>
    names.flatMap((name) =>
      folders.flatMap((folder) => (folder && path.isAbsolute(folder) ? path.join(folder, name) : [])),
    );
  if (process.platform === 'win32') {
    const folders = [
      PROGRAMFILES ?? env.ProgramFiles,
      env['PROGRAMFILES(X86)'] ?? env['ProgramFiles(x86)'],
      LOCALAPPDATA,
    ];
    return within(folders, ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe']);
  }
  const apps = ['Google Chrome', 'Microsoft Edge', 'Chromium'].map((name) => `${name}.app/Contents/MacOS/${name}`);
  const programs = ['google-chrome', 'google-chrome-stable', 'microsoft-edge', 'chromium', 'chromium-browser'];
  return [
    ...(process.platform === 'darwin' ? within(['/Applications', path.join(homedir(), 'Applications')], apps) : []),
    ...within(PATH.split(path.delimiter), programs),
  ];
}

/** The user's own Chrome, Edge or Chromium. Only Tracefix's environment can name another, never a project. */
export function findBrowser(env = process.env): string {
  const chosen = env.TRACEFIX_BROWSER;
  const found = (chosen ? [chosen] : candidates(env)).find((file) => existsSync(file));
  if (found) return found;
  throw new TracefixError(
    'browser-missing',
    chosen ? `TRACEFIX_BROWSER is "${chosen}", which does not exist.` : 'No browser was found to load the page in.',
    `Install Google Chrome, Microsoft Edge or Chromium${advice('orNameBrowser')}.`,
  );
}
