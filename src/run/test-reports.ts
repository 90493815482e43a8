import * as z from 'zod';

export const testResultSchema = z.object({
  /** A project path once the run is read; empty where the runner gives none. */
  file: z.string(),
  name: z.string(),
  /** `broken` stands for tests that could not run: their file did not load, or their fixture failed. */
  status: z.enum(['passed', 'failed', 'skipped', 'broken']),
  message: z.string(),
});
export type TestResult = Readonly<z.infer<typeof testResultSchema>>;

/** Python's runners report one test again for each failing subtest or clean-up. Its worst result stands. */
export function worstOfEach(results: readonly TestResult[]): TestResult[] {
  const rank = ({ status }: TestResult): number => ['passed', 'skipped', 'failed', 'broken'].indexOf(status);
  const worst = new Map<string, TestResult>();
  for (const result of results) {
    const key = `${result.file}\0${result.name}`;
    const earlier = worst.get(key);
    if (!earlier || rank(result) > rank(earlier)) worst.set(key, result);
  }
  return [...worst.values()];
}

/** `go test -v` and `cargo test` print a line for every test. Without `-v`, Go prints only the failures. */
export function readPrintedResults(output: string): TestResult[] {
  const go = /^=== RUN /m.test(output) ? output.matchAll(/^ {0,40}--- (?<word>PASS|FAIL|SKIP): (?<name>\S+) \(/gm) : [];
  const cargo = /^test result: /m.test(output)
    ? output.matchAll(/^test (?<name>\S[^\n]{0,500}?)(?: \(line \d+\))? \.\.\. (?<word>ok|FAILED|ignored)/gm)
    : [];
  return [...go, ...cargo].map(({ groups: { name = '', word = '' } = {} }) => ({
    file: '',
    name,
    status: /PASS|ok/.test(word) ? 'passed' : word.startsWith('FAIL') ? 'failed' : 'skipped',
    message: '',
  }));
}
