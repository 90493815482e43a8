import { run, runScript, runSteps } from './commands';
import { installPythonTools } from './tools/python';

type Check = readonly [program: string, ...args: string[]];

// Two lanes of about equal length, which run side by side.
const lanes: readonly (readonly Check[])[] = [
  [['eslint', '--max-warnings', '0', '.']],
  [
    ['prettier', '--check', '.'],
    ['tsc', '--project', 'tsconfig.json'],
    ['tsc', '--project', 'webview-ui/tsconfig.json'],
    ['ruff', 'check'],
    ['ruff', 'format', '--check'],
    ['mypy', '--strict', 'src/probes'],
  ],
];

function runLane(checks: readonly Check[]): Promise<void> {
  return runSteps(checks.map(([program, ...args]) => [[program, ...args].join(' '), () => run(program, args)]));
}

runScript(async () => {
  await installPythonTools();
  await Promise.all(lanes.map(runLane));
});
