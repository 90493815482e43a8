import { run, runScript, runSteps } from './commands';
import { installPythonTools } from './tools/python';

const checks: readonly (readonly [program: string, ...args: string[]])[] = [
  ['prettier', '--check', '.'],
  ['eslint', '--max-warnings', '0', '.'],
  ['tsc', '--project', 'tsconfig.json'],
  ['tsc', '--project', 'webview-ui/tsconfig.json'],
  ['ruff', 'check'],
  ['ruff', 'format', '--check'],
  ['mypy', '--strict', 'src/probes'],
];

runScript(async () => {
  await installPythonTools();
  await runSteps(checks.map(([program, ...args]) => [[program, ...args].join(' '), () => run(program, args)]));
});
