import { expect, test } from 'vitest';
import { FailureScanner, isLibraryPath, parseFailures } from '../../src/failures';
import { asLabels, loadCases } from './corpus';
import { forms } from './forms';

const cases = loadCases('pastes');
const inLogs = cases.filter(({ name }) => !/^(?:whole-|one-line)/.test(name));

test.each(cases)('$name', ({ text, failures }) => {
  expect(asLabels(parseFailures(text), failures)).toEqual(failures);
});

test.each(Object.entries(forms))('pastes read the same with %s', (_name, form) => {
  for (const { name, text, failures } of inLogs)
    expect.soft(asLabels(parseFailures(form(text)), failures), name).toEqual(failures);
});

test.each([
  'lambda',
  'vscode-exception',
  'vscode-box-closed',
  'vscode-notebook',
  'rails-log',
  'unity',
  'logcat',
  'bundler',
  'vscode-box-chained',
  'dotnet-localised',
  'browser-jquery',
  'uncaught-frame',
])('%s reads the same with its line breaks lost', (name) => {
  const { text, failures } = cases.find((each) => each.name === `${name}.txt`)!;
  expect(asLabels(parseFailures(text.replace(/\s+/g, ' ')), failures)).toEqual(failures);
});

test.each(['lambda', 'rails-log', 'logcat', 'unity', 'dotnet-localised'])(
  '%s reads the same with carriage returns for line breaks',
  (name) => {
    const { text, failures } = cases.find((each) => each.name === `${name}.txt`)!;
    expect(asLabels(parseFailures(text.replaceAll('\n', '\r')), failures)).toEqual(failures);
  },
);

test('pastes read the same when they arrive in small pieces', () => {
  for (const { name, text } of cases) {
    const scanner = new FailureScanner();
    const found = text.match(/[^]{1,7}/g)!.flatMap((piece) => scanner.push(piece));
    expect([...found, ...scanner.end()], name).toEqual(parseFailures(text));
  }
});

test("a doctest in quoted source is not pytest's pointer", () => {
  const report = `____________ test_add ____________

    def add(a, b):
        """
        >>> add(1, 2)
        3
        """
>       return a + c
E       NameError: name 'c' is not defined

m.py:6: NameError
`;
  expect(parseFailures(report)[0]?.frames).toMatchObject([{ line: 6, source: 'return a + c' }]);
});

test("each of tape's failures has its test's name", () => {
  const { text } = cases.find(({ name }) => name === 'tape.txt')!;
  expect(parseFailures(text).map((failure) => failure.test)).toEqual([...Array(3).fill('adds prices'), 'rejects']);
});

test.each(['scheduler.js', 'src/jquery.js', 'jquery.gallery.js', 'app.js?v=3', 'http://localhost/react.js'])(
  "%s is the user's own script",
  (file) => expect(isLibraryPath(file)).toBe(false),
);
