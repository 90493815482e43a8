import { cpSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { extensionsFolder, startCodeServer } from '../scripts/code-server';
import { installChromium } from '../scripts/tools/chromium';
import { codeServerMissing, findCodeServer, installCodeServer } from '../scripts/tools/code-server';
import { build, packageExtension, vsixPath } from '../scripts/vsix';
import { openBrowser } from '../test/support/editor/browser';
import { makeProfile } from '../test/support/editor/profile';
import { runCommand } from '../test/support/editor/quick-input';
import { median } from './support/median';

interface Hold {
  readonly ms: number;
  readonly cpuMs: number;
  readonly unqueuedMs: number;
}

interface FixHolds {
  readonly toQuestion: Hold;
  readonly toVerdict: Hold;
}

/** What weight-probe/extension.cjs writes. */
interface Probed {
  readonly activation: { readonly files: number; readonly bytes: number; readonly live: number };
  readonly firstFailure: Hold;
  readonly plainFile: Hold;
  readonly sampleRun: Hold;
  readonly sample: FixHolds;
  readonly large: FixHolds;
  readonly heaps: readonly [full: number, half: number, end: number];
  readonly listed: number;
  readonly lastLine: number;
  readonly printed: number;
  readonly idle: { readonly live: number; readonly seen: number; readonly quietAfterMs: number };
}

interface Activation {
  readonly ownMs: number;
  /** An empty extension's time in the same window, which shows how busy the editor was. */
  readonly floorMs: number;
}

const windows = 15;
const probeLimitMs = 600_000;

/** Prints 20 failures, each on a line of its own and with 4 KB of text: keeping 1,000 would take over 4 MB. */
const program = `for (let line = Number(process.argv[2]) + 1, left = 20; left > 0; left--, line++) {
  console.error(\`RangeError: \${'no stock '.repeat(450)}\\n    at order\${line} (\${__filename}:\${line}:1)\\n\`);
}
process.exitCode = 1;
${'//\n'.repeat(1400)}`;

/** 10,000 lines, with a typo at the end. */
const largeProgram = `${Array.from(
  { length: 2000 },
  (_, n) =>
    `function step${n}(items, rate) {\n  const total = items.reduce((sum, item) => sum + item * rate, 0);\n  return total + ${n};\n}\n`,
).join('\n')}
const amount = step1([1], 2);
console.log(amont);
`;

/** The editor's own figures for a new window: reading the code, and the call of `activate`. */
async function timeActivation(page: Page, url: string): Promise<Activation> {
  await page.goto(url);
  await runCommand(page, 'Developer: Show Running Extensions');
  const msOf = async (name: string): Promise<number> => {
    const hasText = new RegExp(String.raw`${name}.*Activation: \d+ms`, 's');
    const row = page.locator('.runtime-extensions-editor .monaco-list-row', { hasText });
    return Number(/Activation: (\d+)ms/.exec(await row.innerText())?.[1]);
  };
  return { ownMs: await msOf('Tracefix'), floorMs: await msOf('Empty Extension') };
}

async function probe(page: Page, url: string, folder: string): Promise<Probed> {
  writeFileSync(path.join(folder, 'watch'), '');
  await timeActivation(page, url);
  await runCommand(page, 'Measure Weight');
  const written = async (name: string): Promise<string> => {
    const file = path.join(folder, name);
    for (const deadline = Date.now() + probeLimitMs; !existsSync(file) && Date.now() < deadline;) await sleep(500);
    return readFileSync(file, 'utf8');
  };
  const panel = page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
  const run = panel.getByRole('button', { name: 'Run and verify' });
  for (const name of ['sample', 'large']) {
    await run.waitFor({ timeout: probeLimitMs });
    writeFileSync(path.join(folder, `${name}-asked`), '');
    await written(`${name}-timing`);
    await run.click();
    await panel.getByRole('button', { name: 'Accept' }).waitFor();
    await panel.getByText('Verified:').waitFor();
    writeFileSync(path.join(folder, `${name}-verified`), '');
  }
  return JSON.parse(await written('weight.json')) as Probed;
}

function report(name: string, value: number, limit: number, unit: string, note = ''): void {
  const missed = value < limit ? '' : '  MISSED';
  console.log(
    `  ${name}: ${Number(value.toFixed(2))} ${unit}, ${(value / limit).toFixed(2)} of ${limit} ${unit}${note}${missed}`,
  );
}

function reportHold(when: string, { ms, cpuMs, unqueuedMs }: Hold): void {
  const note = ` (in CPU time: ${cpuMs.toFixed(0)} ms; without the wait for a core: ${unqueuedMs.toFixed(0)} ms)`;
  report(`Longest hold ${when}`, ms, 50, 'ms', note);
}

function print(times: readonly Activation[], probed: Probed): void {
  const { activation, heaps, idle } = probed;
  if (probed.lastLine !== probed.printed || idle.seen === 0)
    throw new Error(`The probe did not see Tracefix at work: ${JSON.stringify(probed)}`);
  console.log('Weight: the installed package in a real extension host');
  report('Package', statSync(vsixPath).size / 1e6, 5, 'MB');
  report('Code loaded at activation', activation.bytes / 1e3, 150, 'KB', `, in ${activation.files} files`);
  const own = times.map(({ ownMs }) => ownMs);
  const floor = median(times.map(({ floorMs }) => floorMs));
  report('Activation, median', median(own), 50, 'ms', ` (an empty extension: ${floor} ms; each: ${own.join(', ')})`);
  reportHold('at the first failure', probed.firstFailure);
  reportHold('as the editor alone opens a file', probed.plainFile);
  reportHold('as the sample opens and runs', probed.sampleRun);
  reportHold('from Debug to the first question', probed.sample.toQuestion);
  reportHold('from there to the verdict', probed.sample.toVerdict);
  reportHold('to the question, in a file of 10,000 lines', probed.large.toQuestion);
  reportHold('to the verdict, in that file', probed.large.toVerdict);
  const sizes = heaps.map((bytes) => (bytes / 1e6).toFixed(1)).join(', ');
  report('Heap growth over 1,000 failures', (heaps[2] - heaps[0]) / 1e6, 2, 'MB', ` (after 0, 500, 1,000: ${sizes})`);
  const seconds = (idle.quietAfterMs / 1000).toFixed(0);
  console.log(
    `  Timers, workers and processes: ${activation.live} before first use; ${idle.live} of ${idle.seen} left ` +
      `${seconds} s after a run${activation.live + idle.live === 0 ? '' : '  MISSED'}`,
  );
}

/** The size of the package, and what the extension costs a window in which it is idle or busy. */
export async function benchmark(): Promise<void> {
  await installCodeServer();
  const command = findCodeServer();
  if (!command) throw codeServerMissing();
  await installChromium();
  await build({ fast: true });
  await packageExtension();

  const profile = makeProfile([]);
  const cleanups: (() => unknown)[] = [profile.remove];
  try {
    const folder = path.join(profile.folder, 'shop');
    mkdirSync(folder);
    const files = { 'fail.js': program, 'large.js': largeProgram, 'plain.js': 'console.log(1);\n' };
    for (const [name, text] of Object.entries(files)) writeFileSync(path.join(folder, name), text);
    for (const name of ['weight-probe', 'weight-floor']) {
      const installed = path.join(extensionsFolder(profile.folder), `tracefix-test.${name}-1.0.0`);
      cpSync(path.join(__dirname, name), installed, { recursive: true });
    }
    const env = { ...process.env, ...profile.env, TRACEFIX_WEIGHT_FOLDER: folder };
    const server = await startCodeServer({ command, profile: profile.folder, env, vsix: vsixPath, trusted: true });
    cleanups.push(() => server.stop());
    const { page, close } = await openBrowser();
    cleanups.push(close);
    const url = server.urlFor(folder).href;
    const times: Activation[] = [];
    while (times.length < windows) times.push(await timeActivation(page, url));
    print(times, await probe(page, url, folder));
  } finally {
    for (const cleanup of cleanups.reverse()) await cleanup();
  }
}
