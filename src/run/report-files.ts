import { XMLParser } from 'fast-xml-parser';
import * as z from 'zod';
import { worstOfEach, type TestResult } from './test-reports';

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

/** pytest's JUnit report. Its files are relative to pytest's root folder. */
function readPytestReport(xml: string): TestResult[] {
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

function readVitestReport(json: string): TestResult[] {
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

export function readReport(file: string, text: string): TestResult[] {
  try {
    return file.endsWith('.json') ? readVitestReport(text) : readPytestReport(text);
  } catch {
    // A report that was cut off tells nothing. The tests in it then count as missing.
    return [];
  }
}
