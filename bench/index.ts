import { runScript } from '../scripts/commands';
import { benchmarkScan } from './scan';
import { benchmarkShadow } from './shadow';
import { benchmarkWatcher } from './watcher';

const benchmarks = { watcher: benchmarkWatcher, scan: benchmarkScan, shadow: benchmarkShadow };

runScript(async () => {
  const [only] = process.argv.slice(2);
  const chosen = Object.entries(benchmarks).filter(([name]) => only === undefined || name === only);
  if (chosen.length === 0)
    throw new Error(`There is no benchmark named "${only}". Use one of: ${Object.keys(benchmarks).join(', ')}.`);
  for (const [, benchmark] of chosen) await benchmark();
});
