import { mkdirSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { extensionsFolder, userDataFolder } from '../../../../scripts/code-server';
import { repositoryRoot } from '../../../../scripts/commands';
import { toolsFolder } from '../../../../scripts/tools-folder';
import { findChromium } from '../../../../scripts/tools/chromium';
import { findCodeServer } from '../../../../scripts/tools/code-server';
import { makeProfile } from '../profile';

/** The oldest version that the manifest admits. */
const desktopVersion = '1.101.0';
const testsFolder = path.join(repositoryRoot, 'test', 'host');

/** Bundles the tests into one file, which must lie inside the extension to be given its `vscode` object. */
async function bundleSuite(filters: readonly string[], outfile: string) {
  const files = readdirSync(testsFolder)
    .filter((name) => name.endsWith('.test.ts'))
    .filter((name) => filters.length === 0 || filters.some((filter) => `test/host/${name}`.includes(filter)));
  if (files.length === 0) throw new Error(`No test file in test/host matches "${filters.join(' ')}".`);
  const loads = files.map((name) => `require(${JSON.stringify(path.join(testsFolder, name))});`).join('');
  await build({
    stdin: {
      contents: `exports.run = () => require('./run-mocha').runMocha(() => {${loads}});`,
      resolveDir: __dirname,
    },
    outfile,
    bundle: true,
    platform: 'node',
    external: ['vscode', 'mocha'],
  });
}

/** Runs test/host in a real extension host, against dist/, in an empty workspace folder. */
export async function runHostSuite(filters: readonly string[]) {
  const suite = path.join(repositoryRoot, '.test-output', 'host-suite.cjs');
  await bundleSuite(filters, suite);
  const profile = makeProfile(['debugpy', 'notebook']);
  const workspace = path.join(profile.folder, 'workspace');
  mkdirSync(workspace);
  // In the terminal of a desktop editor this is set, and would start the download as plain Node.
  delete process.env.ELECTRON_RUN_AS_NODE;
  try {
    await runTests({
      ...(findCodeServer()
        ? { vscodeExecutablePath: path.join(__dirname, 'code-server-shim') }
        : { version: desktopVersion, cachePath: path.join(toolsFolder, 'vscode') }),
      extensionDevelopmentPath: repositoryRoot,
      extensionTestsPath: suite,
      // The profile moves HOME, under which the shim would look for its tools.
      extensionTestsEnv: { ...profile.env, TRACEFIX_TOOLS_DIR: toolsFolder, TRACEFIX_CHROMIUM: findChromium() },
      launchArgs: [
        workspace,
        `--user-data-dir=${userDataFolder(profile.folder)}`,
        `--extensions-dir=${extensionsFolder(profile.folder)}`,
        '--use-inmemory-secretstorage',
      ],
    });
  } finally {
    profile.remove();
  }
}
