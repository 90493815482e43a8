import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { extensionsFolder, writeSettings } from '../../../scripts/code-server';
import { repositoryRoot } from '../../../scripts/commands';
import { pythonToolsBin } from '../../../scripts/tools-folder';

const testSettings = {
  'tracefix.provider': 'none',
  'git.enabled': false,
  'files.hotExit': 'off',
  'workbench.reduceMotion': 'on',
  'security.workspace.trust.startupPrompt': 'never',
  // The terminal's text is in the page only without the GPU renderer.
  'terminal.integrated.gpuAcceleration': 'off',
  'terminal.integrated.enablePersistentSessions': false,
  'terminal.integrated.localEchoEnabled': 'off',
  'terminal.integrated.initialHint': false,
  'terminal.integrated.stickyScroll.enabled': false,
  'terminal.integrated.suggest.enabled': false,
  'terminal.integrated.defaultProfile.linux': 'bash',
  'terminal.integrated.defaultProfile.osx': 'bash',
  'terminal.integrated.profiles.osx': { bash: { path: 'bash', args: [] } },
};

/** A throwaway editor profile with some of extensions/, and the environment that keeps the developer's own out. */
export function makeProfile(helperExtensions: string[], settings: Record<string, unknown> = {}) {
  const folder = mkdtempSync(path.join(realpathSync(tmpdir()), 'tracefix-editor-'));
  writeSettings(folder, { ...testSettings, ...settings });
  for (const name of helperExtensions) {
    const target = path.join(extensionsFolder(folder), `tracefix-test.${name}-1.0.0`);
    cpSync(path.join(__dirname, 'extensions', name), target, { recursive: true });
  }
  const home = path.join(folder, 'home');
  mkdirSync(home);
  writeFileSync(path.join(home, '.bashrc'), "PS1='$ '\n");
  const env = {
    PATH: [pythonToolsBin, path.join(repositoryRoot, 'node_modules/.bin'), process.env.PATH].join(path.delimiter),
    HOME: home,
    XDG_CONFIG_HOME: path.join(home, '.config'),
    XDG_DATA_HOME: path.join(home, '.local/share'),
    TRACEFIX_STATE_DIR: path.join(folder, 'state'),
    TRACEFIX_TEST_PYTHON: path.join(pythonToolsBin, process.platform === 'win32' ? 'python.exe' : 'python'),
    TRACEFIX_API_KEY: undefined,
    OPENAI_API_KEY: undefined,
    PROMPT_COMMAND: undefined,
    VIRTUAL_ENV: undefined,
  };
  // Processes that have just been killed may still be writing their logs.
  return { folder, env, remove: () => rmSync(folder, { recursive: true, force: true, maxRetries: 10 }) };
}
