import { descendantsOf, field } from '../../../languages/nodes';
import { insertAfter } from '../code/node-edits';
import { readMessage, type GuessingRule } from '../rule';

/** `require` of a package that became an ES module gives its namespace, with the old value under `default`. */
export const defaultExport: GuessingRule = async ({ failure, flow, file }) => {
  const { name } = readMessage(failure, [/^(?<name>[\w$]+)(?:\.[\w$]+)? is not a (?:function|constructor)/]);
  const code = name === undefined ? undefined : await flow.trees.of(file);
  const required = descendantsOf(code?.root, 'variable_declarator')
    .filter((node) => field(node, 'name')?.text === name)
    .flatMap((node) => field(node, 'value') ?? [])
    .filter(({ text }) => /^require\(['"](?!node:)[@\w][^'"]*['"]\)$/.test(text));
  const rootCause = `The package is an ES module, so \`require\` gives \`${name}\` under \`default\`.`;
  return { guesses: required.map((node) => ({ rootCause, edits: [insertAfter(node, '.default')] })) };
};
