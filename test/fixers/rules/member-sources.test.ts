import { expect, test } from 'vitest';
import { parseFailures } from '../../../src/failures';
import { makeFolder, type Files } from '../../support/folders';
import { record } from '../../values/record';
import { failureOf, proposalsFor } from './run-rules';

test.each([
  {
    name: 'a key that only the run shows',
    file: 'a.py',
    source: 'row = dict(zip("Sku,UnitPrice".split(","), [1, 2]))\nprint(row["unit_price"], row.get("unit_price"))\n',
    mended: 'row["UnitPrice"], row.get("UnitPrice")',
  },
  {
    name: 'a nested key that only the run shows',
    file: 'a.py',
    source: 'import ast\nconfig = ast.literal_eval("{\'db\': {\'host\': 1}}")\nconfig["host"]\n',
    mended: 'config["db"]["host"]',
  },
  {
    name: 'the columns of a database row',
    file: 'a.py',
    source:
      'import sqlite3\ndb = sqlite3.connect(":memory:")\ndb.row_factory = sqlite3.Row\nrow = db.execute("select 1 full_name, 2 email").fetchone()\nprint(row["fullname"], row["emial"])\n',
    mended: 'row["full_name"], row["email"]',
  },
  {
    name: 'the store behind a __getattr__ that raises its own error',
    file: 'a.py',
    source:
      'class A:\n    def __init__(self, **values): self.values = values\n    def __getattr__(self, name):\n        if name in self.values: return self.values[name]\n        raise AttributeError(name)\nA(retry_limit=1).retry_limt\n',
    mended: ').retry_limit',
  },
  {
    name: 'a property that only the run shows',
    file: 'a.js',
    source: "const user = Object.fromEntries([['home_town', 'York']]);\nconsole.log(user.homeTown.trim());\n",
    mended: 'user.home_town.trim()',
  },
])('the recorded values give $name', async ({ file, source, mended }) => {
  const { root, trial, recording } = await record(
    { [file]: source },
    `${file === 'a.py' ? 'python3' : 'node'} ${file}`,
  );
  const project = { root, overlay: new Map() };
  expect(await proposalsFor(project, trial.failures[0])).toEqual([]);
  const [proposal] = await proposalsFor(project, trial.failures[0], { recording });
  expect(proposal?.patch?.changes[0].after).toContain(mended);
});

test('swaps the quotes that an f-string cannot hold before Python 3.12', async () => {
  const [failure] = parseFailures(
    `  File "a.py", line 1\n    print(f"{row["a"]}", "b")\n                  ^\nSyntaxError: f-string: unmatched '['\n`,
  );
  const root = makeFolder({ 'a.py': 'print(f"{row["a"]}", "b")\n' });
  const [proposal] = await proposalsFor({ root, overlay: new Map() }, failure);
  expect(proposal?.patch?.changes[0].after).toBe(`print(f"{row['a']}", "b")\n`);
});

test('counts each place of a key that is passed as an argument once', async () => {
  const root = makeFolder({
    'a.py': 'ROW = {"amount": 1}\ndef read(key):\n    return ROW[key]\nread("amuont")\nread("amuont")\n',
  });
  const [proposal] = await proposalsFor({ root, overlay: new Map() }, failureOf(root, ['python3', 'a.py']));
  expect(proposal?.diagnosis.rootCause).toContain('(2 places)');
});

async function mendedAfterTsc(files: Files, line: number, message: string) {
  const [failure] = parseFailures(`a.ts(${line},1): error TS2551: ${message}\n`);
  const [proposal] = await proposalsFor({ root: makeFolder(files), overlay: new Map() }, failure);
  return proposal?.patch?.changes[0].after;
}

test.each([
  [
    'declare const task: Task;\ntask.asignee;',
    "Property 'asignee' does not exist on type 'Task'. Did you mean 'assignee'?",
    'task.assignee;',
  ],
  [
    '\nconst task: Task = { due_day: 1 };',
    "Object literal may only specify known properties, and 'due_day' does not exist in type 'Task'.",
    '{ dueDay: 1 }',
  ],
  [
    'const rows: number[] = [];\nrows.append(1);',
    "Property 'append' does not exist on type 'number[]'.",
    'rows.push(1)',
  ],
  [
    'async function load(): Promise<Task> { return JSON.parse(""); }\nload().dueDay;',
    "Property 'dueDay' does not exist on type 'Promise<Task>'.",
    '(await load()).dueDay',
  ],
  ['const n = 1;\nn += 1;', "Cannot assign to 'n' because it is a constant.", 'let n = 1'],
  [
    'class A {\n  constructor(private size: number) {} f() { return size; } }',
    "Cannot find name 'size'. Did you mean the instance member 'this.size'?",
    'return this.size',
  ],
])('follows tsc on %j', async (source, message, mended) => {
  const files = {
    'a.ts': `import type { Task } from './task';\n${source}\n`,
    'task.ts': 'export interface Task {\n  assignee: string;\n  assigned: boolean;\n  dueDay: number;\n}\n',
  };
  expect(await mendedAfterTsc(files, 3, message)).toContain(mended);
});
