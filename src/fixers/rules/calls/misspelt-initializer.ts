import { field } from '../../../languages/nodes';
import { replaceNode } from '../code/node-edits';
import { definedName } from '../code/syntax';
import { fits, readSignature } from '../code/calls';
import { membersOfClass } from '../flow/classes';
import { ofKind } from '../flow/values';
import { readMessage, type Rule } from '../rule';
import { editDistance } from '../../../system/edit-distance';
import { callsOnStack } from './failed-call';

/** A class that takes no arguments, because its `__init__` is misspelt. */
export const misspeltInitializer: Rule = async (input) => {
  const { flow, failure } = input;
  const { owner } = readMessage(failure, [/^(?<owner>\w+)\(\) takes no arguments/]);
  const call = owner === undefined ? undefined : (await callsOnStack(input)).find(({ name }) => name === owner);
  const [made] = call ? ofKind(await flow.valuesOf(call.callee), 'class') : [];
  if (!call || !made) return undefined;
  const [method, another] = (await membersOfClass(flow, made.node))
    .flatMap(({ kind, value }) => (kind === 'method' && value) || [])
    .filter((node) => isMisspellingForInit(definedName(node) ?? '') && fits(readSignature(node, 1), call));
  const name = another ? undefined : field(method, 'name');
  return (
    name && {
      rootCause: `\`${name.text}\` is a misspelling of \`__init__\`, so \`${call.name}\` has no constructor.`,
      edits: [replaceNode(name, '__init__')],
    }
  );
};

const isMisspellingForInit = (name: string): boolean =>
  /^_.*_$/.test(name) && editDistance(name.replaceAll('_', '').toLowerCase(), 'init') <= 1;
