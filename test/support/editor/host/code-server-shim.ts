// Takes the desktop editor's arguments from @vscode/test-electron, and runs the suite in code-server.
import path from 'node:path';
import { parseArgs } from 'node:util';
import { startCodeServer, type CodeServer } from '../../../../scripts/code-server';
import { runScript } from '../../../../scripts/commands';
import { codeServerMissing, findCodeServer } from '../../../../scripts/tools/code-server';
import { openBrowser } from '../browser';

const suiteTimeoutMs = 600_000;
const workbenchNoise =
  /^(.* additional builtin extensions|Resolv\w+ connection token|Creating a socket|Creation of workbench contribution|\[(reconnection-grace-time|Service Worker)\])/;

const { values, positionals } = parseArgs({ strict: false });

async function runSuite(server: CodeServer) {
  const url = server.urlFor(String(positionals[0]));
  const paths = ['extensionDevelopmentPath', 'extensionTestsPath'].map((name) => {
    const file = String(values[name]).split('/').map(encodeURIComponent).join('/');
    return [name, `vscode-remote://${url.host}${file}`];
  });
  url.searchParams.set('payload', JSON.stringify([...paths, ['skipWelcome', 'true']]));
  const { page, close } = await openBrowser();
  try {
    return await new Promise<number>((resolve, reject) => {
      setTimeout(() => reject(new Error('The extension host tests did not end.')), suiteTimeoutMs).unref();
      void server.ended.then(() => reject(new Error('code-server ended during the tests.')));
      page.on('crash', () => reject(new Error('The browser crashed during the tests.')));
      // A workbench that runs tests reports to these two globals.
      Promise.all([
        page.exposeFunction('codeAutomationExit', resolve),
        page.exposeFunction('codeAutomationLog', (_level: string, args: unknown[]) => {
          if (!workbenchNoise.test(String(args[0]))) console.log(...args);
        }),
      ])
        .then(() => page.goto(url.href))
        .catch(reject);
    });
  } finally {
    await close();
  }
}

runScript(async () => {
  const command = findCodeServer();
  if (!command) throw codeServerMissing();
  const profile = path.dirname(String(values['user-data-dir']));
  const server = await startCodeServer({ command, profile, env: process.env, trusted: true });
  try {
    process.exitCode = await runSuite(server);
  } finally {
    await server.stop();
  }
});
