import { descendantsOf } from '../../languages/nodes';
import { withSyntaxTree, type SyntaxNode } from '../../languages/syntax';
import { lackedName, wordsIn } from '../checks/patch-lines';
import type { Doubt, Observations } from './observations';
import type { WatchedFile, WatchedFunction } from './marks';
import { isTagged, within } from './values';

interface Use {
  readonly line: number;
  /** What it is read from: empty for a variable, and undefined where the name is defined and not read. */
  readonly owner: string | undefined;
}

const nameNodes = ['identifier', 'property_identifier', 'shorthand_property_identifier', 'string'];
const isField = (node: SyntaxNode, ...fields: string[]): boolean =>
  fields.some((name) => node.parent?.childForFieldName(name)?.id === node.id);
const isAssigned = (node: SyntaxNode): boolean => /^assignment/.test(node.parent?.type ?? '') && isField(node, 'left');

function ownerOf(node: SyntaxNode): string | undefined {
  const { parent } = node;
  if (!parent) return undefined;
  if (isField(node, 'attribute', 'property') || (node.type === 'string' && isField(node, 'subscript', 'index')))
    return isAssigned(parent) ? undefined : parent.firstNamedChild?.text;
  if (node.type === 'string') {
    const callee = parent.firstNamedChild?.id === node.id ? parent.parent?.childForFieldName('function')?.text : '';
    return /^(.+?)\??\.(get|has|pop)$/.exec(callee ?? '')?.[1];
  }
  const isBound =
    isField(node, 'name', 'key', 'pattern', 'alias') ||
    /parameter|pattern|import|dotted|shorthand/.test(parent.type + node.type);
  return isBound || isAssigned(node) || (parent.type.startsWith('for') && isField(node, 'left')) ? undefined : '';
}

async function usesOf({ file, text }: WatchedFile, name: string): Promise<Use[]> {
  const uses = await withSyntaxTree(file, text, (root) =>
    descendantsOf(root, ...nameNodes)
      .filter((node) => node.text.replace(/^['"]|['"]$/g, '') === name)
      .map((node) => ({ line: node.startPosition.row + 1, owner: ownerOf(node) })),
  );
  return uses ?? [];
}

/** The patch corrects a name that does not exist, and the same name is still read elsewhere in the file. */
export async function findLeftNames({ candidate, scope, pairs }: Observations): Promise<Doubt[]> {
  const { failures } = candidate.reproduction.symptoms;
  const lacked = new Set(failures.map(lackedName));
  const values = pairs.flatMap(({ isMadeUp, call }) => (isMadeUp ? [] : call.args.flatMap(within)));
  const keys = new Set(values.flatMap((value) => (isTagged(value) ? (value.entries ?? []).map(([key]) => key) : [])));
  for (const { file, line, removed, added } of scope.edits) {
    const source = scope.sources.find((each) => each.file === file);
    const [right] = added.filter((token) => /^\p{L}/u.test(token) && (keys.has(token) || added.length === 1));
    const wrong = removed.find((token) => lacked.has(token) || (removed.length === 1 && keys.has(right ?? '')));
    if (!source || !right || !wrong || keys.has(wrong)) continue;
    const corrected = (await usesOf(source, right)).find((use) => use.line === line)?.owner;
    const uses = await usesOf(source, wrong);
    const isDefined = uses.some(({ owner }) => owner === undefined);
    const lines = source.text.split('\n');
    // Another object may have the name. A line with both names reads one as a fallback for the other.
    const isSameThing = (owner: string): boolean =>
      corrected === ''
        ? owner === '' && !isDefined
        : owner === corrected || (owner !== '' && !isDefined && keys.has(right));
    const left = uses.find(
      (use) =>
        use.owner !== undefined &&
        corrected !== undefined &&
        isSameThing(use.owner) &&
        !wordsIn(lines[use.line - 1]).has(right),
    );
    if (left)
      return [
        {
          check: 'not-masked',
          detail: `The patch corrects ${wrong} to ${right}, but ${file}:${left.line} still reads ${wrong}.`,
        },
      ];
  }
  return [];
}

const changesCase = /\.(lower|upper|casefold|toLowerCase|toUpperCase)\(/;
const plainKeyUse = /([\w.#]+?)(?:\.(?:get|has|set|add|delete|pop)\(|\[)(\w+)[,)\]]|\b(\w+) (?:not )?in ([\w.]+):/g;

/** The tables that a function reads or writes with one of its parameters as the key. */
function tablesIn(text: string, { parameters }: WatchedFunction): string[] {
  return [...text.matchAll(plainKeyUse)].flatMap(([, table, key, askedKey, askedTable]) =>
    parameters.some(({ name }) => name === (key ?? askedKey)) ? (table ?? askedTable ?? []) : [],
  );
}

/** The patch changes the case of a table's key in one function, and another still uses the key as it comes. */
export function findLeftKeys({ scope }: Observations): Doubt[] {
  const [edited, ...rest] = scope.sources
    .flatMap(({ functions }) => functions)
    .filter(({ text }) => changesCase.test(text));
  const oldText = edited && scope.oldTexts.get(edited.id);
  const source = scope.sources.find(({ file }) => file === edited?.file);
  if (!edited || !source || !oldText || rest.length > 0 || changesCase.test(oldText)) return [];
  const isKey = (table: string): boolean =>
    !tablesIn(edited.text, edited).includes(table) || /\b(\w+) = \1\./.test(edited.text);
  const shared = tablesIn(oldText, edited).filter(
    (table) => isKey(table) && (/^(self|this)\./.test(table) || source.constants.some(({ name }) => name === table)),
  );
  for (const other of source.functions.filter(({ id }) => !scope.changed.has(id))) {
    const table = tablesIn(other.text, other).find((each) => shared.includes(each));
    const detail = `The patch changes the case of the keys of ${table} in ${edited.name}, but not in ${other.name} at ${other.file}:${other.firstLine}.`;
    if (table) return [{ check: 'not-masked', detail }];
  }
  return [];
}
