import { expect, test } from 'vitest';
import { FirstUse } from '../../src/editor/activation/first-use';

function setUp(load = () => Promise.resolve<string[]>([])) {
  const errors: unknown[] = [];
  let loads = 0;
  const use = new FirstUse(
    () => (loads++, load()),
    (error) => errors.push(error),
  );
  return { use, errors, loads: () => loads };
}

test('events keep their order, before, during and after the one load', async () => {
  const { use, loads } = setUp();
  use.sendIfUsed((seen) => seen.push('an end with no start'));
  expect(loads()).toBe(0);
  use.send((seen) => {
    seen.push('start');
    use.send(() => seen.push('while catching up'));
  });
  use.sendIfUsed((seen) => seen.push('end'));
  const seen = await use.get();
  use.send(() => seen.push('at once'));
  expect(seen).toEqual(['start', 'end', 'while catching up', 'at once']);
  expect(loads()).toBe(1);
});

test('an event that throws is reported, and costs no other', async () => {
  const { use, errors } = setUp();
  use.send(() => JSON.parse('{') as void);
  use.send((seen) => seen.push('next'));
  expect(await use.get()).toEqual(['next']);
  expect(errors).toEqual([expect.any(SyntaxError)]);
});

test('a failed load is reported', async () => {
  const { use, errors } = setUp(() => Promise.reject(new Error('No such file')));
  use.send(() => undefined);
  await expect(use.get()).rejects.toThrow('No such file');
  expect(errors).toHaveLength(1);
});
