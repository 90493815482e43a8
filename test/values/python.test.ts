import { expect, it } from 'vitest';
import { placesOf, record, valueOf } from './record';

it('records arguments, locals, self and module variables of a script', async () => {
  const app = `import math
RATES = {'eur': 1.1, 1: 'one'}
class Cart:
    def __init__(self):
        self.items = [{'price': 3}]
    def total(self, currency):
        count = len(self.items)
        return math.floor(RATES[currency])
cart = Cart()
cart.total('usd')
`;
  const { recording, trial, plain } = await record({ 'app.py': app }, 'python3 app.py', { compare: true });
  expect(placesOf(recording)).toEqual(['app.py:10 <module>', 'app.py:8 total']);
  expect(recording?.frames[1]?.variables.map(({ name, preview }) => `${name} = ${preview}`)).toEqual([
    "self = Cart {items: [{'price': 3}]}",
    "currency = 'usd'",
    'count = 1',
    'math = <module math>',
    "RATES = {'eur': 1.1, 1: 'one'}",
  ]);
  expect(valueOf(recording, 'RATES')?.keys).toEqual(['eur']);
  expect(valueOf(recording, 'self')?.attributes).toEqual(['items', 'total']);
  expect(valueOf(recording, 'math')?.attributes).toContain('sqrt');
  expect(recording?.sources).toEqual({ 'app.py': app });
  expect([trial.exitCode, trial.output]).toEqual([plain?.exitCode, plain?.output]);
});

const lookup = `def lookup(table, key):\n    return table[key]\n`;

it.each([
  ['a thread', `import threading\nthreading.Thread(target=lookup, args=({'a': 1}, 'b')).start()`],
  [
    'a pool',
    `from concurrent.futures import ThreadPoolExecutor\nThreadPoolExecutor().submit(lookup, {'a': 1}, 'b').result()`,
  ],
  [
    'another process',
    `import multiprocessing\nif __name__ == '__main__':\n    multiprocessing.Process(target=lookup, args=({'a': 1}, 'b')).start()`,
  ],
  [
    'asyncio',
    `import asyncio\nasync def main():\n    await asyncio.sleep(0)\n    lookup({'a': 1}, 'b')\nasyncio.run(main())`,
  ],
  [
    'a task that nobody awaits',
    `import asyncio\nasync def job():\n    lookup({'a': 1}, 'b')\nasync def main():\n    asyncio.create_task(job())\n    await asyncio.sleep(0)\nasyncio.run(main())`,
  ],
  [
    'a logged error',
    `import logging\ntry:\n    lookup({'a': 1}, 'b')\nexcept KeyError:\n    logging.exception('failed')`,
  ],
  [
    'a hook of its own',
    `import sys\nsys.excepthook = lambda *error: sys.__excepthook__(*error)\nlookup({'a': 1}, 'b')`,
  ],
  ['a finaliser', `class File:\n    def __del__(self):\n        lookup({'a': 1}, 'b')\nFile()`],
  [
    'the last of many at one place',
    `import traceback\nfor n in range(9):\n    try:\n        lookup({n: n}, 'b')\n    except KeyError:\n        traceback.format_exc()\nlookup({'a': 1}, 'b')`,
  ],
])('records the failure of %s', async (_name, rest) => {
  const { recording, trial } = await record({ 'app.py': `${lookup}${rest}\n` }, 'python3 app.py');
  expect(valueOf(recording, 'table')?.preview, trial.output).toBe("{'a': 1}");
});

it('keeps the frames of a cause', async () => {
  const app = `${lookup}def load(name):
    try:
        return lookup({'a': 1}, name)
    except KeyError as error:
        raise ValueError(name) from error
load('b')
`;
  const { recording } = await record({ 'app.py': app }, 'python3 app.py');
  expect(placesOf(recording)).toEqual(['app.py:8 <module>', 'app.py:7 load']);
  expect(placesOf(recording?.causes?.[0])).toEqual(['app.py:5 load', 'app.py:2 lookup']);
  expect(valueOf(recording?.causes?.[0], 'key')?.preview).toBe("'b'");
});

it('records each failing test of pytest, and no expected error', async () => {
  const tests = `import pytest
from app import lookup
def test_expected():
    with pytest.raises(KeyError):
        lookup({}, 'b')
@pytest.mark.parametrize('size', [1, 2])
def test_sizes(size):
    lookup({'size': size}, 'b')
def test_total():
    total = 3
    assert total == 4
`;
  const { recordings, trial } = await record({ 'app.py': lookup, 'test_app.py': tests }, 'python3 -m pytest');
  expect(trial.recordings).toHaveLength(3);
  expect(recordings.slice(0, 2).map((each) => valueOf(each, 'table["size"]')?.preview)).toEqual(['1', '2']);
  expect(recordings[2]?.frames.at(-1)?.variables.map(({ name }) => name)).toEqual(['total']);
});

it('records the tests of unittest', async () => {
  const tests = `import unittest
class Totals(unittest.TestCase):
    def setUp(self):
        self.rows = [1, 2]
    def test_sum(self):
        total = sum(self.rows)
        self.assertEqual(total, 4)
`;
  const { recording } = await record({ 'test_app.py': tests }, 'python3 -m unittest');
  expect(recording?.test).toContain('test_sum');
  expect(valueOf(recording, 'self')?.preview).toBe('Totals {rows: [1, 2]}');
  expect(valueOf(recording, 'total')?.preview).toBe('3');
});

it('tells the standard library from the project when Python is installed inside it', async () => {
  const tests = `import unittest\nclass Totals(unittest.TestCase):\n    def test_sum(self):\n        self.assertEqual(1, 2)\n`;
  const install = `mkdir home && ln -s "$(python3 -c 'import sys; print(sys.base_prefix)')/lib" home/lib`;
  const { recording } = await record(
    { 'test_app.py': tests },
    `${install} && PYTHONHOME="$PWD/home" python3 -m unittest`,
  );
  expect(placesOf(recording)).toEqual(['test_app.py:4 test_sum']);
});

it("loads a project's module that has a library's name as Python does", async () => {
  const files = { 'app.py': 'import socket\n', 'socket.py': 'ports = {}\nports["web"]\n' };
  const { trial } = await record(files, 'python3 app.py');
  expect(trial.output.match(/(?<=File ".*)[\w.<> ]+(?=", line)/g)).toEqual(['app.py', 'socket.py']);
});

it('gives shapes and columns, and no rows', async () => {
  const app = `import numpy, pandas
def mean(frame, grid, column):
    return frame['prize'].mean()
frame = pandas.DataFrame({'name': ['Ada'], 'price': [3]})
mean(frame, numpy.zeros((2, 3)), frame['price'])
`;
  const { recording } = await record({ 'app.py': app }, 'python3 app.py');
  expect(valueOf(recording, 'frame')).toMatchObject({
    shape: [1, 2],
    columns: ['name', 'price'],
    dtypes: [expect.any(String), expect.stringMatching(/^(int|float)64$/)],
  });
  expect(valueOf(recording, 'grid')?.preview).toBe('ndarray[float64] shape (2, 3)');
  expect(valueOf(recording, 'column')?.preview).toBe('Series[int64] shape (1)');
  expect(JSON.stringify(recording?.frames)).not.toContain('Ada');
});

it("runs none of the program's code, and bounds cycles and huge values", async () => {
  const app = `import collections, datetime, enum, os
def trap(*_):
    os._exit(7)
class Meta(type):
    __repr__ = __getattr__ = __dir__ = __eq__ = __len__ = trap
    __hash__ = type.__hash__
class Hostile(metaclass=Meta):
    __repr__ = __str__ = __getattribute__ = __dir__ = __len__ = __iter__ = __bool__ = __eq__ = trap
    __class__ = __dict__ = total = property(trap)
class Rows(list):
    __repr__ = __iter__ = __len__ = __getitem__ = trap
class Table(dict):
    __repr__ = __iter__ = __len__ = items = keys = trap
class Text(str):
    __repr__ = __len__ = __getitem__ = trap
class Point:
    __slots__ = ('x', 'y')
Colour = enum.Enum('Colour', 'RED')
def crash(hostile, kind, rows, table, text, stream):
    point = Point(); point.x = 1
    loop = []; loop.append(loop)
    huge, long, wide = list(range(10**6)), 'word ' * 10**6, dict.fromkeys(map(str, range(10**5)))
    others = [Colour.RED, datetime.date(2020, 1, 2), collections.namedtuple('Pair', 'a b')(1, 2), {3}, 10**5000]
    environment = os.environ
    return 1 / 0
stream = (n for n in range(3))
import atexit; atexit.register(lambda: print(list(stream)))
crash(Hostile(), Hostile, Rows([1]), Table(a=1), Text('hi'), stream)
`;
  const { recording, trial, plain } = await record({ 'app.py': app }, 'python3 app.py', { compare: true });
  expect([trial.exitCode, trial.output]).toEqual([1, plain?.output]);
  const previews = ['hostile', 'kind', 'rows', 'table', 'text', 'point', 'loop', 'others'].map(
    (name) => valueOf(recording, name)?.preview,
  );
  expect(previews).toEqual([
    'Hostile {}',
    '<class Hostile>',
    'Rows [1]',
    "Table {'a': 1}",
    "'hi'",
    'Point {x: 1}',
    '[<cycle>]',
    '[Colour.RED, datetime.date(2020, 1, 2), Pair {a: 1, b: 2}, {3}, <int of 16610 bits>]',
  ]);
  expect(valueOf(recording, 'hostile')?.attributes).toEqual(['total']);
  expect(valueOf(recording, 'huge')).toMatchObject({ size: 1e6, cut: true });
  expect(valueOf(recording, 'wide')).toMatchObject({ size: 1e5, cut: true });
  expect(valueOf(recording, 'environment')?.keys).toContain('PATH');
  expect(valueOf(recording, 'environment')?.children).toBeUndefined();
  expect(JSON.stringify(recording).length).toBeLessThan(200_000);
});

it('keeps both ends of a runaway recursion', async () => {
  const { recording } = await record({ 'app.py': 'def down(n):\n    return down(n + 1)\ndown(0)\n' }, 'python3 app.py');
  expect(recording?.frames).toHaveLength(20);
  expect(Number(valueOf(recording, 'n')?.preview)).toBeGreaterThan(900);
  expect(valueOf(recording, 'n', 18)?.preview).toBe('0');
});

it('finds the cause of an error in the worker of a process pool', async () => {
  const rest = `import multiprocessing\nif __name__ == '__main__':\n    multiprocessing.Pool(1).apply(lookup, ({'a': 1}, 'b'))\n`;
  const { recording } = await record({ 'app.py': lookup + rest }, 'python3 app.py');
  expect(valueOf(recording?.causes?.[0], 'table')?.preview).toBe("{'a': 1}");
});

it('keeps nothing alive after a logged error', async () => {
  const app = `import traceback
class File:
    def __del__(self):
        print('closed')
def main():
    file = File()
    try:
        1 / 0
    except ZeroDivisionError:
        traceback.print_exc()
    del file
    print('after')
main()
`;
  const { recording, trial } = await record({ 'app.py': app }, 'python3 app.py');
  expect(valueOf(recording, 'file')?.type).toBe('File');
  expect(trial.output).toContain('closed\nafter');
});
