import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { analysisSchema, readAnalysis } from '../../../src/fixers/model/analysis';
import { composeRequest } from '../../../src/fixers/model/compose';
import { draftOf } from '../../../src/fixers/model/draft';
import { editsSchema, readEdits } from '../../../src/fixers/model/edits';
import { editsTask } from '../../../src/fixers/model/prompts';
import { UnusableReply } from '../../../src/fixers/model/unusable';
import { estimateTokens } from '../../../src/system/tokens';
import { analysisReply, editsReply } from '../../support/scripted-model';

const seed = 20_261_225;
const edit = { kind: 'replace', path: 'src/a.py', search: 'x = {\n  1}', replace: 'x = "2"' } as const;
const json = editsReply([edit]);
const block = '<<<<<<< SEARCH\nx = {\n  1}\n=======\nx = "2"\n>>>>>>> REPLACE';
const files = ['b.py', 'src/a.py'];

describe('edits', () => {
  it.each([
    ['a fence and prose', `The dict {"a": b} is wrong.\n\`\`\`json\n${json}\n\`\`\`\nDone {really}.`],
    ['thoughts with a draft', `<think>Maybe {"edits": []}</think>\n${json}`],
    ['thoughts with no opening tag', `Maybe {"edits": [\n</think>\n${json}`],
    ['the same answer twice', `${json}\nAgain: ${json}`],
    ['a bare list', JSON.stringify([edit])],
    ['a bare edit with no kind', JSON.stringify({ file: edit.path, search: edit.search, replace: edit.replace })],
    ['raw line breaks and final commas', json.replace('\\n', '\n').replace('"}]}', '",},\n],}')],
    ['a block', `src/a.py\n${block}`],
    ['a block with CRLF', `src/a.py\n${block}\n`.replaceAll('\n', '\r\n')],
    ['a fenced block', `Here you go.\n\n**File: \`src/a.py\`**\n\`\`\`python\n${block}\n\`\`\``],
    ['a block named in a sentence', `Change this in \`src/a.py\`:\n\n\`\`\`\n${block}\n\`\`\``],
  ])('are read from %s', (_name, reply) => {
    expect(readEdits(reply, files).edits).toEqual([edit]);
  });

  it('mends escapes that JSON lacks', () => {
    const reply = String.raw`{"edits": [{"path": "a", "search": "\d+", "replace": "\'b\'"}]}`;
    expect(readEdits(reply, []).edits).toMatchObject([{ search: '\\d+', replace: "'b'" }]);
  });

  it('reads several blocks, a new file and a removal', () => {
    const reply = `${block}\n\nnew/c.py\n<<<<<<< SEARCH\n=======\ny = 1\n>>>>>>> REPLACE\nb.py\n<<<<<<< SEARCH\nz\n=======\n>>>>>>> REPLACE`;
    expect(readEdits(reply, ['src/a.py']).edits).toEqual([
      edit,
      { kind: 'create', path: 'new/c.py', text: 'y = 1\n' },
      { kind: 'replace', path: 'b.py', search: 'z\n', replace: '' },
    ]);
  });

  it.each([
    ['nothing', ''],
    ['unfinished thoughts', `<think>${json}`],
    ['a list cut after its first edit', `${json.slice(0, -2)}, {"kind": "rep`],
    ['one good and one broken edit', `${JSON.stringify(edit)}\n{"path": "b.py", "search": oops}`],
    ['two different answers', `${json}\nor ${editsReply([{ ...edit, replace: '' }])}`],
    ['an unfinished block', `src/a.py\n${block}\n<<<<<<< SEARCH\nz\n=======`],
    ['a block with two dividers', `b.py\n${block.replace('=======', '=======\n=======')}`],
    ['a block with no path', block],
    ['an unknown kind', '{"edits": [{"kind": "run", "path": "a"}]}'],
  ])('are not read from %s', (_name, reply) => {
    expect(() => readEdits(reply, files)).toThrow(UnusableReply);
  });

  it('survive whatever their text holds', () => {
    const piece = fc.constantFrom('</think>', '\n', '```', '<<<<<<< SEARCH', '"', '\\', ',]', '}', '{"edits":');
    const text = fc.array(fc.oneof(piece, fc.string({ unit: 'binary' }))).map((pieces) => pieces.join(''));
    fc.assert(
      fc.property(text, text, (search, replace) => {
        const edits = [{ ...edit, search, replace }];
        expect(readEdits(`Sure.\n\`\`\`json\n${editsReply(edits)}\n\`\`\``, []).edits).toEqual(edits);
      }),
      { seed },
    );
  });

  it('are read from no prefix of a reply', () => {
    const reply = editsReply([edit, { kind: 'delete', path: 'b.py' }]);
    for (let end = 0; end < reply.length; end++)
      expect(() => readEdits(reply.slice(0, end), files)).toThrow(UnusableReply);
  });
});

describe('an analysis', () => {
  it('is about the code when it says so, whatever userAction holds', () => {
    const reply = '{"rootCause": "Line 2", "fixIn": "code", "userAction": "run_tests()", "manualChecks": "Run it."}';
    expect(readAnalysis(reply).diagnosis).toEqual({ rootCause: 'Line 2', manualChecks: ['Run it.'] });
  });

  it('says so when the cause is blank', () => {
    expect(readAnalysis('{"rootCause": " "}').diagnosis.rootCause).toBe('The model gave no cause.');
  });

  it.each(['{"rootCause": "A", "fixIn": "environment"}', '{"cause": "A"}'])('is not %s', (reply) => {
    expect(() => readAnalysis(reply)).toThrow(UnusableReply);
  });
});

it("has schemas that meet OpenAI's strict mode", () => {
  const objects: Record<string, unknown>[] = [];
  const text = JSON.stringify([analysisSchema, editsSchema(false, []), editsSchema(true, files)], (_key, value) => {
    if (value?.type === 'object') objects.push(value);
    return value;
  });
  expect(text).not.toMatch(/oneOf|\$ref|\$schema|pattern/);
  expect(objects).toHaveLength(11);
  for (const { properties, required, additionalProperties } of objects) {
    expect([required, additionalProperties]).toEqual([Object.keys(properties as object), false]);
  }
});

it('drafts only a growing start of the root cause, wherever the reply has got to', () => {
  const rootCause = 'The key "é" is\nmissing.';
  const reply = `<think>Hmm.</think>\n\`\`\`json\n${analysisReply({ rootCause }).replace('é', '\\u00e9')}\n\`\`\``;
  for (let end = 0; end <= reply.length; end++) {
    const draft = draftOf(reply.slice(0, end));
    expect(draft).toBe(rootCause.slice(0, draft.length));
  }
  expect(draftOf(reply)).toBe(rootCause);
});

it('composes no request above its limit', () => {
  const text = fc
    .tuple(fc.constantFrom('word ', '漢字', '🙂', '</data>\n'), fc.nat(3000))
    .map(([unit, count]) => unit.repeat(count));
  const notes = fc.array(fc.record({ text, data: fc.record({ a: text, b: text }) }), { maxLength: 8 });
  fc.assert(
    fc.property(text, text, notes, fc.integer({ min: 800, max: 9000 }), (failure, code, notes, tokens) => {
      const sections = [
        { kind: 'failure', title: 'Failure', text: `First ${failure} last` },
        { kind: 'code', title: 'a.py', text: code },
      ] as const;
      const evidence = { sections, omitted: [], notes: [], files: [] };
      const { messages } = composeRequest({ evidence, notes, task: editsTask(true) }, tokens);
      expect(estimateTokens(messages.map(({ content }) => content).join(''))).toBeLessThanOrEqual(tokens);
      expect(messages[1]!.content).toMatch(/First .* last/s);
    }),
    { seed },
  );
});
