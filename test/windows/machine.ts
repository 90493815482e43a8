// Starts Windows programs: directly on Windows, and elsewhere under Wine, in the prefix that `npm test` has made.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { windowsPrograms } from '../../scripts/tools-folder';
import { writeFiles, type Files } from '../support/folders';

const isWine = process.platform !== 'win32';
const prefix = process.env.WINEPREFIX;
if (isWine && !prefix) throw new Error('These tests need their own Wine prefix. Use: npm test -- windows');
const driveC = isWine ? path.join(prefix!, 'drive_c') : undefined;
const dist = path.resolve(__dirname, '../../dist');

/** The path by which Windows programs know a file. */
export function windowsPath(file: string) {
  if (!driveC) return file;
  return (file.startsWith(driveC) ? `C:${file.slice(driveC.length)}` : `Z:${file}`).replaceAll('/', '\\');
}

export const library = windowsPath(path.join(dist, 'index.js'));

export type Project = ReturnType<typeof makeProject>;

/** A project in `…\José\My Projects`, with CRLF line ends. Its user's temporary folder is under that home too. */
export function makeProject(files: Record<string, string>) {
  const base = fs.mkdtempSync(path.join(driveC ? path.join(driveC, 'users') : fs.realpathSync.native(tmpdir()), 't'));
  onTestFinished(() => fs.rmSync(base, { recursive: true, force: true, maxRetries: 5 }));
  const home = path.join(base, 'José');
  const root = path.join(home, 'My Projects', 'shop');
  const temporary = path.join(home, 'AppData', 'Local', 'Temp');
  fs.mkdirSync(temporary, { recursive: true });
  const write = (more: Files) => writeFiles(root, more);
  write(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, text.replaceAll('\n', '\r\n')])));
  const read = (name: string) => fs.readFileSync(path.join(root, name), 'utf8');
  return { home, root, temporary, write, read };
}

/** Runs Node in the project. Output goes through files, since Node under Wine cannot use a Unix pipe. */
export async function runNode(project: Project, args: string[]) {
  const logs = fs.mkdtempSync(path.join(project.home, 'logs'));
  const [stdout, stderr] = [path.join(logs, 'stdout'), path.join(logs, 'stderr')];
  const descriptors = [stdout, stderr].map((file) => fs.openSync(file, 'w'));
  const folders = [windowsPrograms, path.join(windowsPrograms, 'Library', 'bin')].map(windowsPath).join(';');
  const [state, temporary] = [path.join(project.home, 'state'), project.temporary].map(windowsPath);
  const env = {
    ...process.env,
    ...(isWine ? { WINEPATH: `C:\\tools;${folders}` } : { PATH: `${folders};${process.env.PATH}` }),
    TRACEFIX_STATE_DIR: state,
    TRACEFIX_CONFIG_DIR: state,
    NODE_EXTRA_CA_CERTS: undefined,
    FORCE_COLOR: undefined,
  };
  // Wine takes TEMP from its registry, so it is set from inside.
  const preload = path.join(logs, 'temp.cjs');
  fs.writeFileSync(preload, `process.env.TEMP = process.env.TMP = ${JSON.stringify(temporary)};`);
  const words = [windowsPath(path.join(windowsPrograms, 'node.exe')), '--require', windowsPath(preload), ...args];
  const [file, ...rest] = isWine ? ['wine', ...words] : words;
  const child = spawn(file!, rest, { cwd: project.root, env, stdio: ['ignore', ...descriptors] });
  onTestFinished(() => void child.kill());
  const [status] = await once(child, 'exit');
  descriptors.forEach((descriptor) => fs.closeSync(descriptor));
  return { status, stdout: fs.readFileSync(stdout, 'utf8'), stderr: fs.readFileSync(stderr, 'utf8') };
}

export function reportOf({ status, stdout, stderr }: Awaited<ReturnType<typeof runNode>>) {
  if (!stdout.startsWith('{')) throw new Error(`No report, and status ${status}:\n${stdout}${stderr}`);
  const report = JSON.parse(stdout);
  return {
    ...report,
    status,
    stderr,
    why: [report.reason, report.failure?.message, report.before?.output, report.after?.output].join('\n'),
  };
}

/** The report of the built command line. */
export async function tracefix(project: Project, command: 'run' | 'fix', args: string[]) {
  const cli = windowsPath(path.join(dist, 'cli.js'));
  return reportOf(await runNode(project, [cli, command, '--json', '--provider', 'none', ...args]));
}

/** The report of the built library's `debug`, with no model. */
export async function debug(project: Project, options: object) {
  const script = `require(process.argv[1]).debug(JSON.parse(process.argv[2])).then((report) => console.log(JSON.stringify(report)))`;
  return reportOf(await runNode(project, ['-e', script, library, JSON.stringify(options)]));
}
