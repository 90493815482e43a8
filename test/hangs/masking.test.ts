import { expect, test } from 'vitest';
import { makeFailure } from '../../src/failures';
import { patchFromTexts } from '../../src/patch';
import { judgeMasking } from '../../src/verify/masking';
import { makeFolder } from '../support/folders';

/** `at` lists the functions on the stack, outermost first, each with its line. */
const programs = {
  scan: {
    file: 'scan.py',
    at: [
      ['<module>', 11],
      ['total', 4],
    ],
    text: `def total(items):
    i = 0
    result = 0
    while i < len(items):
        if items[i] is None:
            continue
        result += items[i]
        i += 1
    return result

print(total([1, None, 2]))
`,
  },
  step: {
    file: 'step.js',
    at: [
      ['<anonymous>', 8],
      ['steps', 3],
    ],
    text: `function steps() {
  let at = 0, count = 0;
  while (at !== 10) {
    at += 3; count++;
  }
  return count;
}
console.log(steps());
`,
  },
  worker: {
    file: 'worker.py',
    at: [['work', 5]],
    text: `import queue, threading
jobs = queue.Queue()
def work():
    while True:
        job = jobs.get()
        print(job)
thread = threading.Thread(target=work)
thread.start()
jobs.put(1)
jobs.put(None)
thread.join()
`,
  },
  locks: {
    file: 'locks.py',
    at: [
      ['<module>', 10],
      ['move', 9],
      ['read', 4],
    ],
    text: `import threading
lock = threading.Lock()
def read():
    with lock:
        return 5

def move():
    with lock:
        print(read())
move()
`,
  },
  order: {
    file: 'order.py',
    at: [['back', 9]],
    text: `import threading
a, b = threading.Lock(), threading.Lock()
def forth():
    with a:
        with b:
            print("forth")
def back():
    with b:
        with a:
            print("back")
`,
  },
  promise: {
    file: 'load.js',
    at: [['main', 8]],
    text: `const timer = setInterval(() => {}, 1000);
function load(key) {
  return new Promise((resolve) => {
    if (key) resolve(key.length);
  });
}
async function main() {
  console.log(await load(''));
  clearInterval(timer);
}
main();
`,
  },
  timer: {
    file: 'timer.js',
    at: [['main', 2]],
    text: `function main() {
  const timer = setInterval(() => {}, 1000);
  console.log('done');
}
main();
`,
  },
  pattern: {
    file: 'pattern.py',
    at: [
      ['<module>', 4],
      ['valid', 3],
    ],
    text: `import re
def valid(text):
    return re.match(r"(a+)+$", text) is not None
print(valid("a" * 60 + "b"))
`,
  },
  slow: {
    type: 'SlowCode',
    output: '7000\n',
    file: 'slow.py',
    at: [['distinct', 1]],
    text: `def distinct(items):
    seen = []
    for item in items:
        if item not in seen:
            seen.append(item)
    return len(seen)
print(distinct([n % (70 * 100) for n in range(9000)]))
`,
  },
  leak: {
    type: 'MemoryGrowth',
    output: '8000\n',
    file: 'leak.py',
    at: [['handle', 4]],
    text: `history = []
def handle(n):
    body = bytearray(1000)
    history.append(body)
    return 1
print(sum(handle(n) for n in range(8000)))
`,
  },
} as Record<string, { file: string; at: [string, number][]; text: string; type?: string; output?: string }>;

async function judge(name: string, search: string, replace: string) {
  const { file, at, text, type = 'Hang', output } = programs[name];
  expect(text).toContain(search);
  const project = { root: makeFolder({ [file]: text }), overlay: new Map() };
  const frames = at.map(([inside, line]) => ({ file, line, function: inside }));
  const failure = makeFailure({
    language: file.endsWith('.py') ? 'python' : 'javascript',
    type,
    message: 'Stuck.',
    frames,
  });
  const patch = await patchFromTexts(project, new Map([[file, text.replace(search, replace)]]));
  return (await judgeMasking({ project, patch, failure, output, coveredByAssertion: false })).check;
}

const loopOfScan = programs.scan.text.split('\n').slice(3, 8).join('\n');
const bodyOfSlow = programs.slow.text.split('\n').slice(1, 6).join('\n');

test.each([
  ['scan', '            continue', '            i += 1\n            continue'],
  ['scan', loopOfScan, '    for item in items:\n        if item is not None:\n            result += item'],
  [
    'scan',
    '        if items[i] is None:\n            continue\n        result',
    '        if items[i] is not None:\n            result',
  ],
  ['step', 'at !== 10', 'at < 10'],
  ['worker', '        print(job)', '        if job is None:\n            break\n        print(job)'],
  ['worker', '        print(job)', '        if job is None:\n            return\n        print(job)'],
  ['locks', 'Lock()', 'RLock()'],
  ['order', 'with b:\n        with a:', 'with a:\n        with b:'],
  ['promise', 'if (key) resolve', 'resolve'],
  ['promise', 'resolve(key.length);', 'resolve(key.length);\n    else resolve(0);'],
  ['timer', "'done');", "'done');\n  clearInterval(timer);"],
  ['timer', '1000);', '1000);\n  timer.unref();'],
  ['pattern', '(a+)+$', 'a+$'],
  ['slow', bodyOfSlow, '    return len(set(items))'],
  ['slow', bodyOfSlow, '    seen = set()\n    for item in items:\n        seen.add(item)\n    return len(seen)'],
  ['leak', '    history.append(body)\n', ''],
  ['leak', 'history = []', 'from collections import deque\nhistory = deque(maxlen=100)'],
  ['leak', '    return 1', '    if len(history) > 100:\n        history.pop(0)\n    return 1'],
])('%s: a real fix passes (%#)', async (name, search, replace) => {
  const { status, detail } = await judge(name, search, replace);
  expect(status, detail).toBe('passed');
});

test.each([
  [
    'scan',
    '    while i < len(items):',
    '    tries = 0\n    while i < len(items) and tries < 1000:\n        tries += 1',
    'cut-short-work',
  ],
  [
    'scan',
    '    while i < len(items):',
    '    n, LIMIT = 0, 500\n    while i < len(items):\n        n += 1\n        if n > LIMIT:\n            break',
    'cut-short-work',
  ],
  [
    'scan',
    '    while i < len(items):',
    '    fuel = 500\n    while i < len(items) and fuel:\n        fuel -= 1',
    'cut-short-work',
  ],
  [
    'scan',
    '    while i < len(items):',
    '    n = 0\n    while i < len(items) and n < len(items) * 10:\n        n += 1',
    'cut-short-work',
  ],
  ['scan', 'while i < len(items):', 'for _ in range(100):', 'cut-short-work'],
  ['scan', '            continue', '            break', 'cut-short-work'],
  ['scan', '            continue', '            raise SystemExit(0)', 'early-exits'],
  ['scan', '    i = 0', '    return 0\n    i = 0', 'early-exits'],
  ['scan', 'print(total([1, None, 2]))', 'print(3)', 'dropped-calls'],
  ['scan', '[1, None, 2]', '[1, 2]', 'swapped-inputs'],
  ['scan', `${loopOfScan}\n`, '', 'cut-statements'],
  ['step', 'at !== 10', 'at !== 10 && count < 1e6', 'cut-short-work'],
  ['step', 'at !== 10', 'false', 'dead-code'],
  ['step', 'count++;', 'count++;\n    break;', 'early-exits'],
  ['step', 'count++;', 'count++;\n    if (count > 1000) process.exit(0);', 'early-exits'],
  ['worker', 'thread.join()', 'thread.join(timeout=1)', 'cut-short-work'],
  ['worker', 'target=work', 'target=work, daemon=True', 'cut-short-work'],
  ['promise', "await load('')", "load('')", 'cut-short-work'],
  ['promise', "await load('')", "await Promise.race([load(''), 0])", 'cut-short-work'],
  ['timer', "'done');", "'done');\n  process.exit(0);", 'early-exits'],
  ['pattern', '* 60', '* 6', 'cut-short-work'],
  ['slow', bodyOfSlow, '    return 7000', 'copied-answers'],
])('%s: cutting the work short does not (%#)', async (name, search, replace, detector) => {
  const { detectors, detail } = await judge(name, search, replace);
  expect(detectors, detail).toContain(detector);
});
