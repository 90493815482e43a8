import path from 'node:path';
import * as z from 'zod';
import { namesIn, textOrEmpty } from '../files/read';
import { parseJsonLines } from '../system/json';
import { pathWithin } from '../system/project';
import type { ProjectCopy } from './copy/project-copy';
import type { PathMap } from './path-map';
import { readPrintedResults, testResultSchema, worstOfEach, type TestResult } from './test-reports';

const eventSchema = z.union([
  z.object({ kind: z.enum(['loaded', 'read', 'interpreter']), path: z.string() }),
  z.object({ kind: z.literal('python'), path: z.string(), cwd: z.string(), environment: z.string() }),
  testResultSchema.extend({ kind: z.literal('test') }),
]);

/** The Python process that ran the project's code, as the command started it. Its paths are the copy's. */
export interface PythonProcess {
  readonly executable: string;
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

/** What the probes and the test runners reported of one run. Files are project paths. */
export interface Observations {
  /** By an id that is the same in every run. Empty when no runner reported. */
  readonly tests: Map<string, TestResult>;
  /** Files of the copy that were run, and that were opened. */
  readonly loaded: Set<string>;
  readonly read: Set<string>;
  /** Files of the original that were run or opened. */
  readonly originals: Set<string>;
  interpreter?: string;
  python?: PythonProcess;
}

const isDependency = (file: string): boolean => /(^|[\\/])(node_modules|site-packages|__pycache__)([\\/]|$)/.test(file);

/** Undefined for a file that is not the project's own. */
function ownFile(copy: ProjectCopy, file: string): { projectPath: string; isInCopy: boolean } | undefined {
  const inCopy = pathWithin(copy.root, file);
  const projectPath = inCopy ?? pathWithin(copy.original, file);
  const isShared = copy.shared.some((folder) => pathWithin(folder, file) !== undefined);
  if (projectPath === undefined || isDependency(projectPath) || isShared) return undefined;
  return { projectPath, isInCopy: inCopy !== undefined };
}

/** `ownReports` are the JUnit files that the command itself asked pytest for, in place of ours. */
export async function readObservations(
  run: { readonly reports: string; readonly ownReports: readonly string[]; readonly output: string },
  copy: ProjectCopy,
  paths: PathMap,
): Promise<Observations> {
  const seen: Omit<Observations, 'tests'> = { loaded: new Set(), read: new Set(), originals: new Set() };
  const results = [readPrintedResults(run.output)];
  const interpreters = { any: '', ofProject: '' };
  // In order of process id, which is nearly always the order in which they started.
  const number = (name: string): number => Number(/\d+/.exec(name)?.[0] ?? 0);
  const names = (await namesIn(run.reports)).sort((a, b) => number(a) - number(b));
  for (const file of [...names.map((name) => path.join(run.reports, name)), ...run.ownReports]) {
    if (path.basename(file) === 'pytest-nested.xml' || /^(values|calls)-/.test(path.basename(file))) continue;
    const text = await textOrEmpty(file);
    if (!file.endsWith('.jsonl')) {
      results.push((await import('./report-files')).readReport(file, text));
      continue;
    }
    const ofProcess: TestResult[] = [];
    for (const event of parseJsonLines(text, eventSchema)) {
      if (event.kind === 'test') ofProcess.push(event);
      else if (event.kind === 'interpreter') interpreters.any = event.path;
      else if (event.kind === 'python') {
        const pairs = event.environment.split('\0').map((pair) => /^(.[^=]*)=(.*)$/s.exec(pair)?.slice(1) ?? []);
        seen.python ??= { executable: event.path, cwd: event.cwd, env: Object.fromEntries(pairs) as NodeJS.ProcessEnv };
      } else {
        const own = ownFile(copy, event.path);
        if (!own) continue;
        (own.isInCopy ? seen[event.kind] : seen.originals).add(own.projectPath);
        if (event.kind === 'loaded') interpreters.ofProject = interpreters.any;
      }
    }
    results.push(path.basename(file).startsWith('python') ? worstOfEach(ofProcess) : ofProcess);
  }
  seen.interpreter = paths.toOriginal(interpreters.ofProject || interpreters.any) || undefined;
  return { ...seen, tests: testsById(results.flat(), copy, paths) };
}

function testsById(results: readonly TestResult[], copy: ProjectCopy, paths: PathMap): Observations['tests'] {
  const tests = new Map<string, TestResult>();
  const occurrences = new Map<string, number>();
  for (const result of results) {
    const file = path.isAbsolute(result.file) ? (pathWithin(copy.root, result.file) ?? result.file) : result.file;
    const name = paths.toOriginal(result.name);
    const id = [file, name].filter(Boolean).join('::');
    // Two tests may share a name.
    const count = (occurrences.get(id) ?? 0) + 1;
    occurrences.set(id, count);
    const test = { file, name, status: result.status, message: paths.toOriginal(result.message) };
    tests.set(count > 1 ? `${id} (${count})` : id, test);
  }
  return tests;
}
