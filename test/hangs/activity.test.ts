import { expect, test } from 'vitest';
import { diagnose } from '../../src/debugger/hangs/diagnose';
import { readSourceFacts } from '../../src/debugger/hangs/source-facts';
import { processActivityOf } from '../../src/debugger/hangs/process-activity';
import type { Sample } from '../../src/debugger/hangs/samples';

const frame = (file: string, line: number, own: boolean) => ({ file, line, function: 'run', own, variables: {} });
const starting = [frame('/lib/pytest/main.py', 9, false)];
const inCall = [...starting, frame('/shop/test_feed.py', 2, true), frame('/lib/socket.py', 7, false)];
const readSource = (file: string) => readSourceFacts(file, 'def test_feed():\n    fetch()\n');

/** A runner works for half of the window, and then the user's code stays in one call. */
function samples(cpuMsPerSampleInCall: number): Sample[] {
  return Array.from({ length: 12 }, (_, index) => {
    const cpuMs = 100 * Math.min(index, 6) + cpuMsPerSampleInCall * Math.max(0, index - 6);
    const frames = index < 6 ? starting : inCall;
    return {
      at: 150 * index,
      language: 'python',
      cpuMs,
      stacks: [{ id: '1', name: 'MainThread', kind: 'thread', cpuMs, frames }],
    };
  });
}

test.each([
  [0, 'wait'],
  [100, 'busy-loop'],
])("after a runner's busy start, a call that takes %i ms of CPU a sample is a %s", async (cpuMs, kind) => {
  expect(diagnose([await processActivityOf(samples(cpuMs), readSource)], false).kind).toBe(kind);
});
