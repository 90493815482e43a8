import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseFailures } from '../../../src/failures';
import { makeFolder } from '../../support/folders';
import { proposalsFor, run } from './run-rules';

// Each kind of slip is tried in each place where an expression can stand. `§` marks the place.
const python = {
  file: 'main.py',
  runtime: 'python3',
  head: `import functools
class Box:
    weight = 2
    def volume(self, depth=1):
        return depth
def scale(size, *, factor=1):
    return size * factor
box, total, names = Box(), 3, ["a"]
row = {"price": 4, "details": {"carrier_fee": 1}}
`,
  slips: [
    '«totla¦total»',
    'box.«wieght¦weight»',
    'box.«volmue¦volume»()',
    'row["«prcie¦price»"]',
    'row«¦["details"]»["carrier_fee"]',
    'scale(1, «facotr¦factor»=2)',
    'scale(1, «¦factor=»2)',
    '«names.length¦len(names)»',
    'len("n" + «total¦str(total)»)',
  ],
  places: [
    'if not names:\n    pass\nelif § > 9:\n    pass',
    'if not names:\n    pass\nelif (names\n      and § > 9):\n    pass',
    'if names: print(§)',
    'if not names: pass\nelse: print(§)',
    'for n in range(§):\n    pass\nelse:\n    pass',
    'try:\n    int("")\nexcept (ValueError,) * §:\n    pass',
    'print([n\n       for n in range(2)\n       if n < §])',
    'print(sorted(names, key=lambda name: §))',
    '@functools.lru_cache(§)\ndef cached():\n    pass',
    'def pad(width=§):\n    pass',
    "print(f'{§:>4}')",
    'match names:\n    case [_] if § > 9:\n        pass',
    'match §:\n    case _:\n        pass',
    'print(\n    1,\n    §,\n)',
    'value = 1 + \\\n    §',
  ],
};
const javascript = {
  file: 'main.js',
  runtime: 'node',
  head: `class Box {
  volume() { return 2; }
}
const [box, total, names] = [new Box(), 3, ['a']];
const row = { price: { net: 4 }, details: { carrier: { fee: 1 } } };
`,
  slips: [
    '«totla¦total»',
    'box.«volmue¦volume»()',
    'row.«prcie¦price».net',
    'row«¦.details».carrier.fee',
    "names.«append¦push»('b')",
    'names.«length()¦length»',
    '«¦new »Box().volume()',
  ],
  places: [
    'if (!names) {\n} else if (§ > 9) {\n}',
    'if (names)\n  console.log(§);',
    'if (!names) console.log(0);\nelse console.log(§);',
    'for (const name of [1])\n  console.log(§);',
    'for (let n = 0;\n  n > §; n++) {}',
    'do {\n} while (§ > 9);',
    'switch (1) {\n  case 1:\n    console.log(§);\n}',
    'switch (1) {\n  case §:\n}',
    'switch (1) {\n  default:\n    const value = [\n      §,\n    ];\n}',
    'console.log(`a\n${§}`);',
    'console.log(names\n  ? §\n  : 0);',
    '[1]\n  .map(() => §)\n  .join();',
    'function pad(width = §) {}\npad();',
    'const { width = § } = {};',
    'class Limits {\n  most = §;\n}\nnew Limits();',
  ],
};
const side = (text: string, index: 1 | 2) => text.replace(/«([^¦]*)¦([^»]*)»/g, `$${index}`);

describe.each([python, javascript])('$file', ({ file, runtime, head, slips, places }) => {
  test.each(places)('%j', async (place) => {
    const root = makeFolder();
    const wrong = [];
    for (const slip of slips) {
      const text = `${head}${place.replace('§', () => slip)}\n`;
      writeFileSync(path.join(root, file), side(text, 1));
      const [failure] = parseFailures(run(root, [runtime, file]).output).slice(-1);
      const [proposal] = await proposalsFor({ root, overlay: new Map() }, failure);
      if (proposal?.patch?.changes[0].after !== side(text, 2)) wrong.push(`${slip}: ${proposal?.diagnosis.rootCause}`);
    }
    expect(wrong).toEqual([]);
  });
});
