import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseFailures } from '../../../src/failures';
import { writePatch } from '../../../src/patch';
import { makeFolder } from '../../support/folders';
import { proposalsFor, run } from './run-rules';

// A program is `### name`, an optional `$ command`, an optional `? label, label` of the choices, and `--- path` files.
// The first file is run. `«wrong¦right»` marks what the rules must change; with no mark they must change nothing.
const folder = path.join(__dirname, 'programs');
const side = (text: string, index: 1 | 2) => text.replace(/«([^¦]*)¦([^»]*)»/g, `$${index}`);

function readPrograms(file: string) {
  const sections = readFileSync(path.join(folder, file), 'utf8').split(/^### /m).slice(1);
  return sections.map((section) => {
    const [head, ...parts] = section.split(/^--- /m);
    const name = head.split('\n')[0];
    const written = (text: string) => (name.includes('CRLF') ? `\uFEFF${text.replaceAll('\n', '\r\n')}` : text);
    const files = parts.map((part) => [part.split('\n')[0], written(part.slice(part.indexOf('\n') + 1))] as const);
    const [[first]] = files;
    const command = /^\$ (.*)/m.exec(head)?.[1].split(' ') ?? [first.endsWith('.py') ? 'python3' : 'node', first];
    return { name, files, command, choices: /^\? (.*)/m.exec(head)?.[1].split(', ') };
  });
}

describe.each(readdirSync(folder))('%s', (file) => {
  test.each(readPrograms(file))('$name', async ({ files, command, choices }) => {
    const root = makeFolder(Object.fromEntries(files.map(([name, text]) => [name, side(text, 1)])));
    const isToFix = files.some(([, text]) => text.includes('«'));
    let result = run(root, command);
    let labels: string[] | undefined;
    expect(result.status).not.toBe(0);
    for (let patches = 0; result.status !== 0 && patches < 4; patches++) {
      const [failure] = parseFailures(result.output);
      // Abstaining on a mistake in the program's own text would prove nothing.
      if (!isToFix) expect(failure.type).not.toBe('SyntaxError');
      const [proposal] = await proposalsFor({ root, overlay: new Map() }, failure);
      labels = proposal?.choices?.map(({ label }) => label);
      if (!proposal?.patch) break;
      await writePatch(root, proposal.patch);
      result = run(root, command);
    }
    const after = files.map(([name]) => readFileSync(path.join(root, name), 'utf8'));
    expect(after, result.output.trim().slice(-300)).toEqual(files.map(([, text]) => side(text, 2)));
    if (isToFix) expect(result.status, result.output).toBe(0);
    if (choices) expect(labels).toEqual(choices);
  });
});
