import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import { repositoryRoot, run } from './commands';

const reportFile = path.join(repositoryRoot, '.test-output', 'journeys.json');
const reportSchema = z.object({
  testResults: z.array(
    z.object({
      name: z.string(),
      status: z.string(),
      message: z.string(),
      assertionResults: z.array(z.object({ title: z.string(), failureMessages: z.array(z.string()).nullable() })),
    }),
  ),
});
type FileResult = z.infer<typeof reportSchema>['testResults'][number];

function runFiles(args: readonly string[]): Promise<void> {
  rmSync(reportFile, { force: true });
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${reportFile}`];
  return run('vitest', ['run', '--config', 'vitest.journeys.config.mts', ...reporters, ...args]);
}

function failedFiles(): FileResult[] {
  try {
    const { testResults } = reportSchema.parse(JSON.parse(readFileSync(reportFile, 'utf8')));
    return testResults.filter(({ status }) => status === 'failed');
  } catch {
    // The runner ended before it could report.
    return [];
  }
}

function describeFile({ name, message, assertionResults }: FileResult): string {
  const first = assertionResults.find(({ failureMessages }) => failureMessages?.length);
  const cause = stripVTControlCharacters(first?.failureMessages?.[0] ?? message).slice(0, 600);
  return `${path.relative(repositoryRoot, name)}: ${first?.title ?? 'set-up'}\n${cause}`;
}

/**
 * A journey can fail by chance, as it drives a whole workbench in a browser, so a single failed file gets one more try in
 * a new editor. The first failure is printed either way. Two failed files are no accident.
 */
export async function runJourneys(args: readonly string[]): Promise<void> {
  try {
    await runFiles(args);
  } catch (error) {
    const [failed, ...others] = failedFiles();
    if (!failed || others.length > 0) throw error;
    await runFiles([failed.name]).finally(() => console.warn(`\nFailed at its first try: ${describeFile(failed)}`));
  }
}
