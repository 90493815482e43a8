// Each form of a kind counts wherever the commonest one does.
import { expect, onTestFinished, test } from 'vitest';
import { Codebase } from '../../src/context/code/codebase';
import { nodesAtLine } from '../../src/fixers/rules/code/syntax';
import { Trees } from '../../src/fixers/rules/code/trees';
import { ownMembers } from '../../src/fixers/rules/flow/classes';
import { flowThrough } from '../../src/fixers/rules/flow/flow';
import { shapeOfClass } from '../../src/fixers/rules/members/shapes';
import { readMarks } from '../../src/verify/behaviour/marks';
import { makeFolder } from '../support/folders';

async function open(name: string, text: string) {
  const codebase = new Codebase(
    { root: makeFolder({ [name]: text }), overlay: new Map() },
    new AbortController().signal,
  );
  const trees = new Trees(codebase);
  onTestFinished(() => trees.close());
  const file = (await codebase.open(name))!;
  return { trees, file, code: (await trees.of(file))! };
}

test.each(['const', 'var'])('a statement with %s is marked, to see whether it ran', async (keyword) => {
  const marks = await readMarks('a.js', `export const b = 2;\nfunction f() {\n  ${keyword} a = 1;\n}\n`);
  expect(marks!.steps.map(({ text }) => text)).toEqual([`${keyword} a = 1`]);
});

test.each(['const', 'var'])('a frame may mean any line of a %s under a case', async (keyword) => {
  const { code } = await open('a.js', `switch (1) {\n  case 1:\n    ${keyword} a =\n      total();\n}\n`);
  expect(nodesAtLine(code, 3, 'call_expression').map(({ text }) => text)).toEqual(['total()']);
});

test.each(['size', 'size?'])("a constructor's parameter `private %s` is a member", async (parameter) => {
  const { code } = await open('a.ts', `class Box {\n  constructor(private ${parameter}: number) {}\n}\n`);
  expect(ownMembers(code.root.firstChild!).map(({ name }) => name)).toContain('size');
});

test("a comment in Rust's list of imports is no import", async () => {
  const { file } = await open('a.rs', 'use shop::{\n    cart, // and its total\n    price,\n};\n');
  expect(file.imports.map(({ local }) => local)).toEqual(['cart', 'price']);
});

test('a declaration that is only for the type checker gets no mark', async () => {
  const marks = await readMarks('db.ts', 'declare global {\n  var db: string;\n}\nvar size = 1;\n');
  expect(marks!.steps.map(({ text }) => text)).toEqual(['var size = 1']);
});

test('a member that an operator makes may be called, as a pipeline is', async () => {
  const { trees, code } = await open('a.py', 'class A:\n    chain = first | second\n    size = 3\n');
  const [node] = nodesAtLine(code, 1, 'class_definition');
  const { names } = await shapeOfClass(flowThrough(trees), node);
  expect(names.filter(({ callable }) => callable === false).map(({ name }) => name)).toEqual(['size']);
});

test("a variable's sum is still taken for data", async () => {
  const { code } = await open('a.py', 'total = 1 + 2\n');
  expect(code.occurrences.find(({ name }) => name === 'total')?.binding).toMatchObject({ callable: false });
});
