// Jest's results processor. Unlike a reporter, it leaves what Jest prints as it is.
'use strict';
const { record } = require('./events.cjs');

/** @typedef {{ ancestorTitles: string[], title: string, status: string, failureMessages: string[] }} JestTest */
/** @typedef {{ testFilePath: string, testExecError?: { message?: string }, testResults: JestTest[] }} JestFile */

/** @type {<Results extends { testResults: JestFile[] }>(results: Results) => Results} */
module.exports = (results) => {
  for (const { testFilePath: file, testExecError, testResults } of results.testResults) {
    if (testExecError) record({ kind: 'test', file, name: '', status: 'broken', message: testExecError.message ?? '' });
    for (const { ancestorTitles, title, status, failureMessages } of testResults) {
      record({
        kind: 'test',
        file,
        name: [...ancestorTitles, title].join(' > '),
        status: status === 'passed' || status === 'failed' ? status : 'skipped',
        message: failureMessages[0] ?? '',
      });
    }
  }
  return results;
};
