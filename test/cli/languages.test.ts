import { expect, test } from 'vitest';
import { makeFolder } from '../support/folders';
import { scriptedModel } from '../support/model';
import { analysisReply, editsReply } from '../support/scripted-model';
import { tracefix } from './tracefix';

const programs = [
  {
    language: 'go',
    command: ['go', 'run', '.'],
    others: { 'go.mod': 'module example.com/last\n\ngo 1.18\n' },
    path: 'main.go',
    source:
      'package main\n\nfunc last(items []int) int {\n\treturn items[len(items)]\n}\n\nfunc main() {\n\tprintln(last([]int{4, 7}))\n}\n',
    search: 'items[len(items)]',
    replace: 'items[len(items)-1]',
  },
  {
    language: 'java',
    command: ['java', 'Main.java'],
    others: {},
    path: 'Main.java',
    source:
      'public class Main {\n  static int last(int[] items) {\n    return items[items.length];\n  }\n\n' +
      '  public static void main(String[] args) {\n    System.out.println(last(new int[] {4, 7}));\n  }\n}\n',
    search: 'items[items.length]',
    replace: 'items[items.length - 1]',
  },
  {
    language: 'rust',
    command: ['cargo', 'run', '--quiet', '--offline'],
    others: { 'Cargo.toml': '[package]\nname = "last"\nversion = "0.1.0"\nedition = "2021"\n' },
    path: 'src/main.rs',
    source:
      'fn last(items: &[i32]) -> i32 {\n    items[items.len()]\n}\n\nfn main() {\n    println!("{}", last(&[4, 7]));\n}\n',
    search: 'items[items.len()]',
    replace: 'items[items.len() - 1]',
  },
];

test.each(programs)('a real $language failure is fixed and verified', { timeout: 300_000 }, async (program) => {
  const { language, command, others, path, source, search, replace } = program;
  const root = makeFolder({ ...others, [path]: source });
  const model = await scriptedModel([
    analysisReply({ rootCause: 'The last index is one less than the length.' }),
    editsReply([{ kind: 'replace', path, search, replace }]),
  ]);
  const { status, json } = await tracefix(root, ['run', ...model.flags, '--json', '--apply', '--', ...command]);
  expect(json).toMatchObject({ outcome: 'verified', applied: true, failure: { language }, after: { output: '7\n' } });
  expect(model.requests[0].text).toContain(search);
  expect(status).toBe(0);
});
