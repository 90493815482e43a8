import { describe, test } from 'vitest';
import { expectFix, expectNoPatch, type Fix, type Trap } from './programs';

const [py, js] = ['python3 main.py', 'node main.js'];
const [gcc, rustc] = ['gcc -fsyntax-only main.c', 'rustc --emit=metadata main.rs'];

describe('mends', () => {
  // prettier-ignore
  test.each<Fix>([
    ['colons', py, 'def f(a)  # note\r\n    if a[1:]\r\n        return 1\r\nprint(f("ab"))\r\n', '1'],
    ['=, else if and &&', py, 'a = 2\nif a = 1:\n    pass\nelse if (a = 2):\n    print(a > 1 && a < 3)\n', 'True'],
    ['an open call', py, 'a = [1]\nprint("n", len(a)\nprint(2)\n', 'n 1\n2'],
    ['an open call around a whole one', py, 'print(round(1.26, 1)\n', '1.3'],
    ['an open call with a negative argument', py, 'a = round(126, -1\nprint(a)\n', '130'],
    ['an open header', py, 'for i in range(len("a"):\n    print(i)\n', '0'],
    ['an open list', py, 'a = [\n    1,\n    2,\n\nprint(a)\n', '[1, 2]'],
    ['a wrong and a spare bracket', py, 'a = [1, 2)\nprint(a)\n', '[1, 2]'],
    ['a spare bracket', py, 'print(len("a")))\n', '1'],
    ['a missing inner bracket', py, 'print(sum([1, 2))\n', '3'],
    ['an open string', py, 'print("a, b (c)")\nprint("done)\n', 'a, b (c)\ndone'],
    ['an apostrophe', py, "print('it's')\n", "it's"],
    ['typographic quotes', py, 'print(“a”)\n', 'a'],
    ['a comma', py, 'a = {\n    "x": "1"\n    "y": 2,\n}\nprint(len(a))\n', '2'],
    ['Python 2', py, 'try:\n    print "a", 1\nexcept ValueError, e:\n    print e\n', 'a 1'],
    ['a keyword', py, 'def f():\n    retrun 1\nprint(f())\n', '1'],
    ['a block with no indent', py, 'def f():\nreturn 1\n\nprint(f())\n', '1'],
    ['a stray indent', py, 'a = 1\n  b = 2\nprint(b)\n', '2'],
    ['a short indent', py, 'def f():\n    a = 1\n   b = 2\n    return b\nprint(f())\n', '2'],
    ['a tab', py, 'def f():\n    a = 1\n\treturn a\nprint(f())\n', '1'],
    ['an open call', js, 'const a = [1];\nconsole.log(`${a}`, a.map((x) => /[(]/.test(x));\n', '1 [ false ]'],
    ['an open callback', js, '[1].forEach((x) => {\n  console.log(x);\n};\nconsole.log(2);\n', '1\n2'],
    ['an open condition', js, 'if (Math.abs(1) > 0 {\n  console.log(1);\n}\n', '1'],
    ['an open block', js, 'function f(a) {\n  if (a) {\n    return 1;\n  return 2;\n}\nconsole.log(f(0));\n', '2'],
    ['a spare brace', js, 'function f() {\n  return 1;\n  }\n}\nconsole.log(f());\n', '1'],
    ['a comma', js, "const a = {\n  x: 1\n  type: 2,\n};\nconsole.log(a.type);\n", '2'],
    ['a keyword', js, 'fucntion f() {\n  return 1;\n}\nconsole.log(f());\n', '1'],
    ["gcc's name", gcc, 'int f(int total) {\n\tint a = totl;\n\treturn a + totl;\n}\n', ''],
    ["gcc's semicolon", gcc, 'int f(void) {\n\tint a = 1 // one\n\treturn a;\n}\n', ''],
    ["gcc's header", gcc, 'bool f(void);\n', ''],
    ["gcc's arrow", gcc, 'struct p { int x; };\nint f(struct p *q) {\n\treturn q.x;\n}\n', ''],
    ["rustc's mut", rustc, 'fn main() {\n    let total = 1;\n    total += 1;\n}\n', '', '    let mut total'],
    ["rustc's use", rustc, 'fn main() {\n    let _ = HashMap::<u8, u8>::new();\n}\n', ''],
    ["rustc's name", rustc, 'fn main() {\n    let total = 1;\n    println!("{}", totl);\n}\n', ''],
    ['open placeholders', py, 'a = 2.5\nprint(f"{a, so {a:.2f} {{x")\nprint(f"{a:.0f")\n', '2.5, so 2.50 {x\n2'],
    ['an open placeholder', js, 'const a = 1;\nconsole.log(`${a, welcome`);\n', '1, welcome'],
    ['an open call around an iterator', py, 'a = [1, 2]\nb = list(zip(a, a[1:] + a[:1])\nprint(b)\n', '[(1, 2), (2, 1)]'],
    ['= in a group and in a filter', py, 'a = 1\nif a and (a > 2 or a = 1):\n    print([n for n in (1, 2) if n = a], dict(b=1 if a else 2, c=3))\n', "[1] {'b': 1, 'c': 3}"],
    ['a comma that a call cannot do without', py, 'a = 1\nprint(hasattr(a "real"))\n', 'True'],
    ['let and new', py, 'let a = new list()\nprint(a)\n', '[]'],
    ['a thin arrow', js, 'console.log([1].map((n) -> n * 2));\n', '[ 2 ]'],
  ])('%s: %s', expectFix);
});

describe('leaves alone', () => {
  // prettier-ignore
  test.each<Trap>([
    ['a bracket that could close in two places', py, 'a = (1 + 2 * 3\nprint(a)\n', 2],
    ['a bracket that could close before an index', py, 'a = "x,y".split(","[0]\nprint(a)\n', 2],
    ['a bracket that could close inside the last argument', py, 'a = max(3, 1 * 2\n', 2],
    ['an inner call that could close sooner', py, 'a = round(sum([1.234], 2)\n', 2],
    ['an inner call of the file that could close sooner', py, 'def net(a, tax=0): return a\nb = round(net(1.5, 2)\n', 2],
    ['an inner group that could close sooner', js, 'console.log((1 + 3 / 2);\n', 2],
    ['a bracket that never opened', py, 'a = 1 + 2) * 3\n'],
    ['a line between two blocks', py, 'for a in "ab":\n    x = a\n  print(x)\n', 2],
    ['a block of unknown length', py, 'if 0:\nprint(1)\nprint(2)\n', 2],
    ['an assignment in a loop', py, 'while line = input():\n    pass\n'],
    ['broken JSON', js, "JSON.parse('{');\n"],
    ["a compiler's opposite", gcc, 'int f(int min_size) {\n\treturn max_size;\n}\n', 1],
    ['a placeholder that may end at either term', py, 'a = b = 1\nprint(f"{a - b")\n'],
    ['an arrow for a dot', js, 'const a = { b: 1 };\nconsole.log(a->b);\n'],
  ])('%s', expectNoPatch);
});
