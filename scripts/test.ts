import { runHostSuite } from '../test/support/editor/host/launcher';
import { run, runScript, runSteps } from './commands';
import { installChromium } from './tools/chromium';
import { codeServerMissing, installCodeServer } from './tools/code-server';
import { installPythonTools } from './tools/python';
import { installToolchains } from './tools/toolchains';
import { installWindowsTools, withWindows } from './tools/windows';
import { build, packageExtension } from './vsix';

interface Part {
  /** Where a whole run includes it, if not everywhere. */
  readonly platforms?: readonly NodeJS.Platform[];
  /** Installs the tools that this part needs, so that it also runs alone. */
  prepare(): Promise<void>;
  run(args: readonly string[]): Promise<void>;
}

const parts: Readonly<Record<string, Part>> = {
  unit: {
    async prepare() {
      await installToolchains();
      await installChromium();
    },
    run: (args) => run('vitest', ['run', ...args]),
  },
  windows: {
    platforms: ['linux', 'win32'],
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
  // These are among the unit tests, so a whole run does not repeat them.
  if (only === 'quick') return run('vitest', ['run', '--config', 'vitest.quick.config.mts', ...args]);
  const chosen = Object.entries(parts).filter(([name, { platforms }]) =>
    only === undefined ? (platforms?.includes(process.platform) ?? true) : name === only,
  );
  if (chosen.length === 0) {
    throw new Error(
      `There is no part named "${only}". Use: npm test -- quick|${Object.keys(parts).join('|')} [FILTER...]`,
    );
  }
  await installPythonTools();
  await build({ fast: true });
  // A part whose tools cannot be had fails alone, so that the others still run.
  await runSteps(chosen.map(([name, part]) => [name, () => part.prepare().then(() => part.run(args))]));
});
