import { execFileSync } from 'node:child_process';
import * as z from 'zod';
import { installDjango } from './support/packages';
import { median } from './support/median';

const target = 0.1;
// Each is defined in one file, far from where the search starts.
const symbols = ['get_random_secret_key', 'slugify', 'MigrationAutodetector', 'ValidationError', 'csrf_exempt'];
const timing = z.object({ ms: z.number(), cpuMs: z.number(), count: z.number() });

/** In a new process, so that no listing, text or outline is cached. */
function measure(...args: string[]): z.infer<typeof timing> {
  const words = [...process.execArgv, require.resolve('./support/symbols-worker.ts'), ...args];
  return timing.parse(JSON.parse(execFileSync(process.execPath, words, { encoding: 'utf8', timeout: 300_000 })));
}

/** Finding where a name is defined in Django's source, against parsing all of that source in the same run. */
export async function benchmark(): Promise<void> {
  const root = await installDjango();
  // With V8's defaults, which parse fastest.
  const parses = Array.from({ length: 3 }).map(() => measure(root));
  for (const [host, ...flags] of [
    ["with the command line's V8 flags", 'tuned'],
    ["with V8's defaults, as in the editor"],
  ]) {
    const searches = symbols.map((symbol) => ({ symbol, ...measure(root, symbol, ...flags) }));
    const missed = searches.find(({ count }) => count === 0);
    if (missed) throw new Error(`The search did not find ${missed.symbol}.`);
    console.log(`Finding a definition among Django's ${parses[0]?.count} Python files, from cold, ${host}:`);
    for (const [key, label] of [
      ['ms', 'elapsed'],
      ['cpuMs', 'CPU'],
    ] as const) {
      const [search, parse] = [median(searches.map((run) => run[key])), median(parses.map((run) => run[key]))];
      const verdict = search / parse < target ? 'met' : 'MISSED';
      console.log(
        `  ${label}: ${search.toFixed(0)} ms, ${(search / parse).toFixed(3)} of the ${parse.toFixed(0)} ms that parsing them all takes (target ${target}: ${verdict})`,
      );
    }
  }
}
