import path from 'node:path';

export const testFolder = /(^|\/)(tests?|__tests__|specs?|e2e|cypress|[^/]+\.Tests?|Tests)\//;
const testName =
  /^(test_.*|tests?\.\w+|.*_(tests?|spec)\.\w+|.*[.-](test|spec|cy|test-d)\.\w+|test-.*\.[cm]?[jt]s|(.*(Tests?|Spec)|.*[a-z]IT|Test[A-Z].*)\.(java|kt|cs|swift|php|scala))$/;

/** Whether a path is a test's or lies among tests, by the conventions of the common runners. */
export function isTestPath(file: string): boolean {
  const posix = file.replaceAll('\\', '/');
  const name = path.posix.basename(posix);
  return testName.test(name) || testFolder.test(posix) || name === 'conftest.py';
}
