import { describe, expect, test } from 'vitest';
import { makeFolder } from '../support/folders';
import { debugIn, isAlive, languages, shop, valuesOf, where } from './sessions';

const failsWith = (code: string, text: RegExp = /./) => ({ code, message: expect.stringMatching(text) });

describe.each(languages)('$program', ({ program, file }) => {
  const isPython = program === 'python';
  const start = (python: string, node: string) =>
    debugIn(makeFolder({ [file]: isPython ? python : node }), [program, file]);
  const startShop = () => debugIn(makeFolder(shop), [program, file]);

  test('steps, reads every frame and watches a value change', async () => {
    const session = await startShop();
    expect(where(session.status())).toBe(`entry ${file}:1`);
    await session.addBreakpoint({ kind: 'line', file, line: 1 });
    const { id } = await session.addBreakpoint({ kind: 'line', file, line: 11 });
    await session.addWatch('total');
    expect(where(await session.resume('continue'))).toBe(`breakpoint ${file}:1`);
    expect(await session.resume('continue')).toMatchObject({ breakpointIds: [id], location: { line: 11 } });
    expect(await session.watches()).toMatchObject([{ value: '0', changed: false }]);

    expect(where(await session.resume('into'))).toBe(`step ${file}:3`);
    expect(where(await session.resume('over'))).toBe(`step ${file}:4`);
    expect(valuesOf(await session.locals())).toEqual({ item: expect.stringContaining('cost'), count: '1', cost: '5' });
    const globals = valuesOf(await session.globals());
    expect(globals).toMatchObject({ RATE: '2', price: expect.stringContaining('function') });
    expect(Object.keys(globals).length).toBeLessThan(4);
    expect((await session.stack()).map((frame) => frame.line)).toEqual([4, 11, 15]);
    const { objectId = '' } = await session.evaluate('item');
    expect(JSON.stringify(await session.members(objectId, 3))).toMatch(/"name":"1","value":"(\\"|')blue/);
    expect(await session.selectFrame(1)).toMatchObject({ function: 'main' });
    expect(await session.evaluate('total + 7')).toMatchObject({ value: '7' });
    await expect(session.selectFrame(9)).rejects.toMatchObject(failsWith('unknown-frame'));

    await session.changeBreakpoint(id, { enabled: false });
    expect(await session.resume('out')).toMatchObject({ reason: 'step', location: { function: 'main' } });
    await expect(session.members(objectId)).rejects.toMatchObject(failsWith('unknown-object'));
    await session.addBreakpoint({ kind: 'line', file, line: 13 });
    expect(where(await session.resume('continue'))).toBe(`breakpoint ${file}:13`);
    expect(await session.watches()).toMatchObject([{ value: '550', changed: true }]);
    expect(where(await session.resume('continue'))).toBe('exit 0');
    expect(session.takeOutput()).toBe('total 550\n');
    await expect(session.locals()).rejects.toMatchObject(failsWith('program-ended', /status 0/));
  });

  test('stops by condition, hit count and function, and logs without stopping', async () => {
    const session = await startShop();
    const stopsAt = async () => `${where(await session.resume('continue'))} ${(await session.evaluate('count')).value}`;
    await session.addBreakpoint({ kind: 'line', file, line: 4, logMessage: 'cost {cost} of {count}' });
    await session.addBreakpoint({ kind: 'line', file, line: 4, condition: 'nothing > 1' });
    await session.addBreakpoint({ kind: 'line', file, line: 4, condition: 'count == 2' });
    const hitCondition = { operator: '%', value: 2 } as const;
    const counted = await session.addBreakpoint({ kind: 'line', file, line: 11, condition: 'count > 1', hitCondition });
    expect(await stopsAt()).toBe(`breakpoint ${file}:4 2`);
    // Setting another must not reset the count.
    const named = await session.addBreakpoint({ kind: 'function', name: 'price', condition: 'count == 6' });
    expect(await stopsAt()).toBe(`breakpoint ${file}:11 3`);
    expect(await stopsAt()).toBe(`breakpoint ${file}:11 5`);
    await session.removeBreakpoint(counted.id);
    expect(await session.resume('continue')).toMatchObject({
      breakpointIds: [named.id],
      location: { function: 'price' },
    });
    expect(session.breakpoints().at(-1)).toMatchObject({ kind: 'function', hits: 1, verified: true });
    expect(where(await session.resume('continue'))).toBe('exit 0');
    const output = session.takeOutput();
    expect(output.match(/^cost \d+ of \d+$/gm)).toHaveLength(10);
    expect(output.match(/The condition of bp-2 failed/g)).toHaveLength(1);
  });

  test('stops at the caught exceptions that match a filter, and at the uncaught one', async () => {
    const session = await start(
      `def fail(error):\n    raise error\nfor error in (KeyError("a"), ValueError("b")):\n    try: fail(error)\n    except Exception: pass\nfail(TypeError("last"))\n`,
      `function fail(error) {\n  throw error; }\nfor (const error of [new SyntaxError('a'), new RangeError('b')])\n  try { fail(error); }\n  catch {}\nfail(new TypeError('last'));\n`,
    );
    await session.addBreakpoint({ kind: 'exception', caught: true, uncaught: false, filter: ': b$' });
    await session.addBreakpoint({ kind: 'exception', caught: false, uncaught: true });
    expect(await session.resume('continue')).toMatchObject({ exception: { message: 'b' }, breakpointIds: ['bp-1'] });
    expect(await session.resume('continue')).toMatchObject({
      exception: { type: 'TypeError', message: 'last' },
      breakpointIds: ['bp-2'],
      location: { line: 2 },
    });
    expect(valuesOf(await session.locals()).error).toContain('last');
    expect(where(await session.resume('continue'))).toBe('exit 1');
  });

  test('refuses bad input, and stays usable', async () => {
    const session = await start(
      'count = 0\n\n# Spin.\nwhile True:\n    count += 1\n',
      'let count = 0;\n\n// Spin.\nwhile (true)\n  count += 1;\n',
    );
    const add = (request: object) => session.addBreakpoint({ kind: 'line', file, line: 5, ...request });
    await expect(add({ line: 2 })).rejects.toMatchObject({ nextStep: 'The next line with code is 4.' });
    await expect(add({ line: 3 })).rejects.toThrow('is a comment');
    await expect(add({ line: 99 })).rejects.toThrow('has no line 99');
    await expect(add({ file: `no-${file}` })).rejects.toThrow('was not found');
    await expect(add({ condition: 'count >' })).rejects.toThrow('syntax error');
    await expect(add({ kind: 'function', name: 'nothing' })).rejects.toThrow('No function "nothing"');
    await expect(session.removeBreakpoint('bp-9')).rejects.toMatchObject(failsWith('unknown-breakpoint'));
    expect(session.breakpoints()).toEqual([]);

    await expect(session.evaluate('nothing')).rejects.toMatchObject(failsWith('evaluation-failed', /nothing/));
    const endless = isPython ? ['any(False for _ in iter(int, 1))', '__import__("time").sleep(999)'] : ['for (;;);'];
    for (const expression of endless)
      await expect(session.evaluate(expression, 100)).rejects.toMatchObject(
        failsWith('evaluation-timed-out', /after 0.1 s.$/),
      );
    expect(await session.evaluate('1 + 1')).toMatchObject({ value: '2' });

    const { id } = await add({});
    await session.resume('continue');
    await session.removeBreakpoint(id);
    expect(where(await session.resume('continue', { waitMs: 0 }))).toBe('running');
    await expect(session.locals()).rejects.toMatchObject(failsWith('not-paused'));
    await expect(session.resume('over')).rejects.toMatchObject(failsWith('not-paused'));
    expect((await session.metrics()).cpuUserMs).toBeGreaterThan(0);
    expect(where(await session.pause())).toMatch(/^pause app.\w+:[45]$/);

    process.kill(Number(session.pid), 'SIGKILL');
    await expect
      .poll(() => session.status(), { timeout: 60_000 })
      .toMatchObject({ reason: expect.stringContaining('SIGKILL') });
    await expect(session.resume('continue')).rejects.toMatchObject(failsWith('program-ended'));
  });

  test('says why a program did not start', async () => {
    const root = makeFolder({ [file]: 'x = = 1\n' });
    await expect(debugIn(root, [program, `no-${file}`])).rejects.toMatchObject(
      failsWith('program-not-started', /no-app/),
    );
    await expect(debugIn(root, [program, file])).rejects.toMatchObject(failsWith('program-not-started', /SyntaxError/));
    await expect(debugIn(root, [`/no/such/${program}`, file])).rejects.toMatchObject(failsWith('command-not-started'));
  });

  test('lets a forked child run past breakpoints, and ends it with the session', async () => {
    const session = await start(
      `import os, time\ndef work():\n    return os.getpid()\nread, write = os.pipe()\nif os.fork() == 0:\n    os.setsid()\n    os.write(write, b"%d" % work())\n    time.sleep(999)\nchild = int(os.read(read, 20))\nwork()\n`,
      `let child;\nfunction work() {\n  return [process.pid, child][0]; }\nif (process.send) { process.send(work()); setInterval(work, 1000); }\nelse require('child_process').fork(__filename, { detached: true }).on('message', (pid) => { child = pid; work(); });\n`,
    );
    await session.addBreakpoint({ kind: 'line', file, line: 3 });
    expect(where(await session.resume('continue'))).toBe(`breakpoint ${file}:3`);
    const child = Number((await session.evaluate('child')).value);
    expect([isAlive(child), child === session.pid]).toEqual([true, false]);
    await session.stop();
    expect([isAlive(child), isAlive(session.pid)]).toEqual([false, false]);
  });

  test('profiles time and memory between pauses', async () => {
    const session = await start(
      `import time\nkept = []\ndef leak():\n    kept.extend(bytes(1000) for _ in range(2000))\ndef spin():\n    end = time.process_time() + 0.2\n    while time.process_time() < end: pass\nleak()\nspin()\n`,
      `const cpu = () => process.cpuUsage().user;\nconst kept = [];\nfunction leak() {\n  for (let i = 0; i < 2000; i++) kept.push(new Array(250).fill(i)); }\nfunction spin() {\n  const end = cpu() + 200000;\n  while (cpu() < end) for (let i = 0; i < 1e6; i++); }\nleak();\nspin();\n`,
    );
    await expect(session.stopCpuProfile()).rejects.toMatchObject(failsWith('not-profiling'));
    await session.takeHeapSnapshot();
    await session.addBreakpoint({ kind: 'line', file, line: 9 });
    await session.resume('continue');
    const { rows, savedFile } = await session.takeHeapSnapshot();
    expect(rows[0]).toMatchObject({ function: 'leak', path: file });
    expect(rows[0]?.amount).toBeGreaterThan(1e6);
    expect(savedFile).toMatch(/\.(heapsnapshot|tracemalloc)$/);
    await session.startCpuProfile();
    expect(where(await session.resume('continue'))).toBe('exit 0');
    expect((await session.stopCpuProfile()).rows[0]).toMatchObject({ function: 'spin', path: file });
  });
});
