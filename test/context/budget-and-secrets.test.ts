import * as fs from 'node:fs';
import path from 'node:path';
import MarkdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { gatherEvidence } from '../../src/context';
import { makeFailure } from '../../src/failures';
import { composeRequest } from '../../src/fixers/model/compose';
import { createRedactor } from '../../src/system/redaction';
import { estimateTokens } from '../../src/system/tokens';
import { makeFolder } from '../support/folders';
import { failureAt, gather, padding } from './support';

describe('the budget', () => {
  const steps = (name: string) => padding((index) => `    ${name}_${index} = "値段" * ${index}`, 150);
  const files = {
    'a.py': `from b import helper\n\ndef run():\n${steps('before')}    return helper(order)\n${steps('after')}`,
    'b.py': `def helper(order):\n${steps('inner')}`,
  };
  const library = Array.from({ length: 200 }, (_, line) => ({ file: '/x/site-packages/web/app.py', line }));
  const failure = makeFailure({
    language: 'python',
    type: 'ValueError',
    message: `START ${'long '.repeat(50_000)}END`,
    frames: [...library, ...Array(50).fill({ file: 'a.py', line: 154, function: 'run' })],
    causes: Array.from({ length: 30 }, (_, index) => ({ type: `Cause${index}`, message: 'why '.repeat(500) })),
  });
  const values = [...Array.from({ length: 300 }, (_, index) => `v${index}`), 'order'].map((name) => ({
    scope: 'run',
    name,
    value: '9'.repeat(name === 'order' ? 9 : 900),
  }));

  test.each([400, 800, 2_000, 6_000])(
    'of %i tokens holds, and keeps the exception and its line',
    async (tokenBudget) => {
      const { text, code, omitted } = await gather(makeFolder(files), failure, { tokenBudget, values });
      expect(estimateTokens(text)).toBeLessThanOrEqual(tokenBudget);
      expect(text).toMatch(/ValueError: START .*characters left out.* END\n/);
      expect(text).toContain('run: order = 999999999');
      expect(code).toContain('    return helper(order)');
      expect(omitted).toContain('part of a.py, lines 3-304 (run)');
    },
  );

  test('that is too small for anything still keeps the exception', async () => {
    const { text, files: shown } = await gather(makeFolder(files), failure, { tokenBudget: 0 });
    expect(text).toContain('ValueError: START');
    expect(shown).toEqual([]);
  });

  test('of a later request loses the lowest ranked code first, wherever it is in its file', async () => {
    const body = (name: string) => padding((index) => `    ${name}_${index} = ${index}`, 30);
    const caller = `def main():\n${body('outer')}    return total()\n`;
    const source = `${caller}\n${padding((index) => `unused_${index} = 0`)}\ndef total():\n${body('inner')}    return 1 / 0\n`;
    const lineOf = (text: string) => source.split('\n').indexOf(text) + 1;
    const frames = ['    return total()', '    return 1 / 0'].map((text) => ({ file: 'a.py', line: lineOf(text) }));
    const evidence = await gather(makeFolder({ 'a.py': source }), failureAt('python', ...frames));
    const compose = (tokens: number) => composeRequest({ evidence, notes: [], task: '' }, tokens);
    let tokens = 3_000;
    while (compose(tokens).dropped.length === 0) tokens -= 50;
    expect(compose(tokens).dropped).toEqual(['a.py, lines 1-32']);
    expect(compose(tokens).messages[1]!.content).toContain('return 1 / 0');
  });

  test('folds library frames and repeats, and keeps the root cause', async () => {
    const { sections } = await gather(makeFolder(files), failure);
    expect(sections[0].text).toContain('  ... 200 library frames (web)\n  a.py:154 in run\n  ... 49 repeats');
    expect(sections[0].text).toContain('Caused by Cause29');
  });
});

describe('secrets', () => {
  const secret = 'q8Zr2LmX0vT5nB7kW3yH9cJ4';

  test('are removed from every part, before any cut', async () => {
    const root = makeFolder({ '.env': `API_TOKEN=${secret}\n`, 'a.py': `call("${secret}")\n` });
    const many = `${secret} `.repeat(300);
    const frames = [{ file: 'a.py', line: 1, source: `call("${secret}")` }];
    const failure = makeFailure({
      language: 'python',
      type: 'E',
      message: many,
      frames,
      causes: [{ type: 'C', message: many }],
      text: `more ${many}`,
    });
    const values = [
      { scope: 'f', name: 'rows', value: many },
      { scope: 'f', name: 'password', value: "'hunter2hunter2'" },
    ];
    const { text, code } = await gather(root, failure, { values, command: `run ${many}`, tokenBudget: 1_500 });
    expect(code).toContain('call("');
    expect(text).not.toMatch(new RegExp(`${secret.slice(0, 5)}|${secret.slice(-5)}|hunter2`));
  });

  test('that span lines are removed even where a window starts inside them', async () => {
    const body = padding((index) => `MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8c${index}`, 40);
    const key = ['-----BEGIN PRIVATE', `KEY-----\n${body}-----END PRIVATE`, 'KEY-----'].join(' ');
    const root = makeFolder({ 'a.rb': `KEY = <<PEM\n${key}\nPEM\nboom\n${padding(() => 'rest')}` });
    const { text } = await gather(root, failureAt('ruby', { file: 'a.rb', line: 45 }));
    expect(text).toContain('Failing line: a.rb, line 45\n    boom');
    expect(text).not.toContain('MIIE');
  });

  test.each([
    '../private.txt',
    'link.txt',
    'folder/private.txt',
    '.env',
    'env-link.txt',
    'server.pem',
    'disguised.txt',
  ])('a failure that names %s cannot get it read', async (name) => {
    const root = makeFolder({
      '../private.txt': 'HIDDEN',
      '.env': 'HIDDEN',
      'server.pem': 'HIDDEN',
      'disguised.txt': ['-----BEGIN RSA PRIVATE', 'KEY-----\nHIDDEN'].join(' '),
    });
    fs.symlinkSync('../private.txt', path.join(root, 'link.txt'));
    fs.symlinkSync('..', path.join(root, 'folder'));
    fs.symlinkSync('.env', path.join(root, 'env-link.txt'));
    const frames = [name, path.join(root, name), `/srv/${name}`].map((file) => ({ file, line: 1, library: false }));
    const failure = makeFailure({ language: 'python', type: 'Error', message: `see '${name}'`, frames });
    const redactor = {
      redact: String,
      redactValue: String,
      restore: String,
      redactFile: async (_: string, text: string) => text,
    };
    const { text, files } = await gather(root, failure, { redactor, cwd: root, place: { path: name, line: 1 } });
    expect(files).toEqual([]);
    expect(text).not.toContain('HIDDEN');
  });
});

test('no text can close its fence', async () => {
  const hostile = '```\n# Heading\n`````\n';
  const failure = makeFailure({
    language: 'python',
    type: 'E',
    message: hostile,
    frames: [{ file: 'a.txt', line: 1 }],
  });
  const { text, sections } = await gather(makeFolder({ 'a.txt': hostile }), failure);
  const fenced = new MarkdownIt().parse(text, {}).filter(({ type }) => type === 'fence');
  expect(fenced.map(({ content }) => content)).toEqual(sections.map((section) => `${section.text}\n`));
  expect(sections).toHaveLength(2);
});

test('gathering stops when it is cancelled', async () => {
  const project = { root: makeFolder({ 'a.py': 'x\n' }), overlay: new Map() };
  const request = {
    project,
    failure: failureAt('python', { file: 'a.py', line: 1 }),
    tokenBudget: 900,
    redactor: await createRedactor({ env: {} }),
  };
  await expect(gatherEvidence(request, AbortSignal.abort(new Error('stopped')))).rejects.toThrow('stopped');
});
