import { readdirSync } from 'node:fs';
import { runScript } from '../scripts/commands';

// Each NAME.bench.ts beside this file exports `benchmark`.
const names = readdirSync(__dirname).flatMap((file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? []);

runScript(async () => {
  const wanted = process.argv.slice(2);
  const unknown = wanted.find((name) => !names.includes(name));
  if (unknown) throw new Error(`There is no benchmark named "${unknown}". Use one of: ${names.join(', ')}.`);
  for (const name of wanted.length > 0 ? wanted : names) {
    const { benchmark } = (await import(`./${name}.bench.ts`)) as { benchmark: () => Promise<void> };
    await benchmark();
  }
});
