import { XMLParser } from 'fast-xml-parser';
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

const problems = z.array(z.object({ message: z.string().default('') }).catch({ message: '' })).optional();
const junitCase = z.object({
  classname: z.string().default(''),
  name: z.string(),
  file: z.string().default(''),
  failure: problems,
  error: problems,
  skipped: problems,
});
const junitSchema = z.object({
  testsuites: z.object({ testsuite: z.array(z.object({ testcase: z.array(junitCase).default([]) })) }),
});
const junitParser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '',
  htmlEntities: true,
  processEntities: { enabled: true, maxTotalExpansions: Infinity, maxExpandedLength: Infinity },
  stopNodes: ['*.failure', '*.error', '*.system-out', '*.system-err'],
  isArray: (name) => ['testsuite', 'testcase', 'failure', 'error', 'skipped'].includes(name),
});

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

/** pytest's JUnit report. Its files are relative to pytest's root folder. */
export function readPytestReport(xml: string): TestResult[] {
  const cases = junitSchema.parse(junitParser.parse(xml)).testsuites.testsuite.flatMap((suite) => suite.testcase);
  const results = cases.map<TestResult>(({ classname, name, file, failure, error, skipped }) => {
    const problem = (failure ?? error)?.[0];
    if (problem?.message === 'collection failure')
      return { file: file || name, name: '', status: 'broken', message: '' };
    const module = file.replace(/\.py$/, '').replaceAll(/[\\/]/g, '.');
    const owner = module && `${classname}.`.startsWith(`${module}.`) ? classname.slice(module.length + 1) : classname;
    const status = problem ? 'failed' : skipped ? 'skipped' : 'passed';
    return { file, name: owner ? `${owner}::${name}` : name, status, message: problem?.message ?? '' };
  });
  return worstOfEach(results);
}

const vitestSchema = z.object({
  testResults: z.array(
    z.object({
      name: z.string(),
      status: z.string(),
      message: z.string().default(''),
      assertionResults: z.array(
        z.object({
          ancestorTitles: z.array(z.string()),
          title: z.string(),
          status: z.string(),
          failureMessages: z.array(z.string()).nullish(),
        }),
      ),
    }),
  ),
});

export function readVitestReport(json: string): TestResult[] {
  return vitestSchema
    .parse(JSON.parse(json))
    .testResults.flatMap(({ name: file, status, message, assertionResults }) => {
      const tests = assertionResults.map<TestResult>((test) => ({
        file,
        name: [...test.ancestorTitles, test.title].filter(Boolean).join(' > '),
        status: test.status === 'passed' || test.status === 'failed' ? test.status : 'skipped',
        message: test.failureMessages?.[0] ?? '',
      }));
      const isBroken = status === 'failed' && !tests.some((test) => test.status === 'failed');
      return isBroken ? [...tests, { file, name: '', status: 'broken' as const, message }] : tests;
    });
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
