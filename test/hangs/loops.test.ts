import { expect, test } from 'vitest';
import { courseOf } from '../../src/debugger/hangs/loop-course';
import { readSourceFacts } from '../../src/debugger/hangs/source-facts';

type State = Record<string, number | string | unknown[]>;

async function headingOf(file: string, code: string, stateAt: (round: number) => State) {
  const { loops } = await readSourceFacts(file, code);
  const valueOf = (value: State[string]) => ({
    text: JSON.stringify(value),
    ...(typeof value === 'number' ? { number: value } : { size: value.length }),
  });
  const series = Array.from({ length: 12 }, (_, round) =>
    Object.fromEntries(Object.entries(stateAt(round + 1)).map(([name, value]) => [name, valueOf(value)])),
  );
  return courseOf(loops[0], series).heading;
}

test.each<[string, string, (round: number) => State]>([
  ['endless', 'while True:\n  n += 1\n  print(n)', (n) => ({ n })],
  ['endless', 'for n in itertools.count():\n  total += n', (n) => ({ n, total: n * n })],
  ['stuck', 'while i < size:\n  total += 1', (n) => ({ i: 0, size: 4, total: n })],
  ['stuck', 'while i != 10:\n  i += 3', (n) => ({ i: 12 * n })],
  ['stuck', 'while True:\n  i -= 1\n  if i > 5: break', (n) => ({ i: -n })],
  [
    'stuck',
    'while lo < hi:\n  mid = (lo + hi) // 2\n  if a[mid] < x: lo = mid',
    () => ({ lo: 1, hi: 2, mid: 1, x: 3, a: [1] }),
  ],
  ['stuck', 'while n != 1:\n  n = step(n)', (n) => ({ n: [-5, -14, -7][n % 3] })],
  ['stuck', 'for x in items:\n  items.append(x)', (n) => ({ x: 1, items: Array(n).fill(1) })],
  ['ending', 'while i < size:\n  i += step', (n) => ({ i: n, step: 1, size: 1e12 })],
  ['ending', 'while i < size:\n  work()\n  i += 1', () => ({ i: 0, size: 4 })],
  ['ending', 'while jobs:\n  run(jobs.pop())', (n) => ({ jobs: Array(99 - n).fill(1) })],
  ['ending', 'while not found:\n  n += 1\n  if check(n): found = True', (n) => ({ n, found: 0 })],
  ['ending', 'while True:\n  n += 1\n  if n >= goal: break', (n) => ({ n, goal: 1e9 })],
  ['ending', 'while time.monotonic() < end:\n  pass', () => ({ end: 5 })],
  ['ending', 'while n != 1:\n  n = step(n)', (n) => ({ n: n % 2 ? n * 77 : n * 5 })],
  ['ending', 'while True:\n  job = jobs.get()\n  run(job)', (n) => ({ job: n * 7 })],
  ['endless', 'while True:\n  job = jobs.get()\n  jobs.put(job)', () => ({ job: 7 })],
  ['restarting', 'while True:\n  n += 1\n  yield n', (n) => ({ n })],
  ['restarting', 'for j in range(9):\n  total += j', (n) => ({ j: (n * 4) % 9, total: n })],
])('Python, %s: %j', async (heading, code, stateAt) => {
  expect(await headingOf('a.py', code, stateAt)).toBe(heading);
});

test.each<[string, string, (round: number) => State]>([
  ['endless', 'for (;;) { n++; console.log(n); }', (n) => ({ n })],
  ['endless', 'while (true) { switch (k) { case 1: break; } }', () => ({ k: 1 })],
  ['stuck', 'for (let i = 0; i < a.length; i--) {}', (n) => ({ i: -n, a: [1] })],
  ['stuck', 'for (let i = 0; i < a.length; i++) a.push(i);', (n) => ({ i: n, a: Array(n + 2).fill(0) })],
  ['stuck', 'do { spins++; } while (!this.ready);', (n) => ({ spins: n, 'this.ready': 0 })],
  ['ending', 'for (let i = 0; i < 1e12; i++) total += i;', (n) => ({ i: n, total: n })],
  ['ending', 'while (Date.now() < end) {}', () => ({ end: 5 })],
  ['ending', 'while (left-- > 0) {}', (n) => ({ left: 1e9 - n })],
])('JavaScript, %s: %j', async (heading, code, stateAt) => {
  expect(await headingOf('a.ts', code, stateAt)).toBe(heading);
});
