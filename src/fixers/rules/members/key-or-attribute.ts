import { lookupTypes, readLookup, type Lookup } from '../code/lookups';
import { editAt } from '../code/node-edits';
import { identifierPattern, nodesAtLine, statementOf } from '../code/syntax';
import { readMessage, type FileEdit, type Rule } from '../rule';
import { inPlaces } from '../wording';
import { candidatesFor } from './candidates';
import { missAt } from './find-miss';
import { hasName } from './members';
import { siblingsOf } from './same-mistake';

const messages = [
  /^'(?<mapping>dict)' object has no attribute '(?<name>[^']+)'/,
  /^'(?<owner>[A-Z]\w*)' object is not subscriptable/,
];

/** JavaScript's habit of treating keys and attributes alike: `row.name` on a dictionary, `user["name"]` on an object. */
export const keyOrAttribute: Rule = async (input) => {
  const { failure, flow, file, line } = input;
  const { mapping, name, owner } = readMessage(failure, messages);
  const code = (mapping ?? owner) === undefined || owner === 'NoneType' ? undefined : await flow.trees.of(file);
  const [form, space] = mapping ? (['dot', 'key'] as const) : (['index', 'attribute'] as const);
  for (const node of nodesAtLine(code, line, ...lookupTypes)) {
    const lookup = readLookup(node);
    if (lookup?.form !== form || lookup.name !== (name ?? lookup.name) || lookup.call) continue;
    const candidates = await candidatesFor(input, {
      ...(await missAt(input, lookup)),
      lookup: { ...lookup, space },
      owner,
    });
    const has = (other: Lookup): boolean =>
      other.form === form && !other.call && identifierPattern.test(other.name) && hasName(candidates, other.name);
    if (!has(lookup)) continue;
    const edits = siblingsOf(lookup).filter(has).map(turn);
    const cause = mapping
      ? 'is a key of a dictionary, so it needs brackets'
      : `is an attribute of \`${owner}\`, so it needs a dot`;
    return { rootCause: `\`${lookup.name}\` ${cause}${inPlaces(edits.length)}.`, edits };
  }
  return undefined;
};

function turn({ node, receiver, name, form }: Lookup): FileEdit {
  // Before Python 3.12, an f-string cannot hold its own kind of quote.
  const quote = /\bf"/.test(statementOf(node).text) ? "'" : '"';
  return editAt(node, receiver.endIndex, node.endIndex, form === 'dot' ? `[${quote}${name}${quote}]` : `.${name}`);
}
