import { runHostSuite } from '../test/support/editor/host/launcher';
import { run, runScript, runSteps } from './commands';
import { installChromium } from './tools/chromium';
import { codeServerMissing, installCodeServer } from './tools/code-server';
import { installPythonTools } from './tools/python';
import { installToolchains } from './tools/toolchains';
import { installWindowsTools, withWindows } from './tools/windows';
import { build, packageExtension } from './vsix';

interface Part {
  /** Installs the tools that only this part needs. */
  prepare(): Promise<void>;
  run(args: readonly string[]): Promise<void>;
}

const parts: Readonly<Record<string, Part>> = {
  unit: {
    prepare: installToolchains,
    run: (args) => run('vitest', ['run', ...args]),
  },
  windows: {
    prepare: installWindowsTools,
    run: (args) => withWindows((env) => run('vitest', ['run', '--config', 'vitest.windows.config.mts', ...args], env)),
  },
  host: {
    async prepare() {
      if (await installCodeServer()) await installChromium();
    },
    run: runHostSuite,
  },
  journeys: {
    async prepare() {
      if (!(await installCodeServer())) throw codeServerMissing();
      await installChromium();
      await packageExtension();
    },
    run: (args) => run('vitest', ['run', '--config', 'vitest.journeys.config.mts', ...args]),
  },
};

runScript(async () => {
  const [only, ...args] = process.argv.slice(2);
  const chosen = Object.entries(parts).filter(([name]) => only === undefined || name === only);
  if (chosen.length === 0) {
    throw new Error(`There is no part named "${only}". Use: npm test -- ${Object.keys(parts).join('|')} [FILTER...]`);
  }
  await installPythonTools();
  await build({ fast: true });
  // A part whose tools cannot be had fails alone, so that the others still run.
  await runSteps(chosen.map(([name, part]) => [name, () => part.prepare().then(() => part.run(args))]));
});
