import { lackedName, wordsIn } from '../checks/patch-lines';
import { readChanges, type FileVersion } from '../masking/changed-file';
import { isLoopHeader, isName, isSubscript, plainAssignmentOf } from '../masking/syntax/kinds';
import type { Node } from '../masking/syntax/node';
import { isString, keyText } from '../masking/syntax/values';
import type { WatchedFunction } from './marks';
import type { Doubt, BehaviourObservations } from './observations';
import { fieldsOf, nestedValues } from './values';

/** What a name or key is read from: empty for a variable, and undefined where it is defined and not read. */
function ownerOf(node: Node): string | undefined {
  const { parent, field = '' } = node;
  if (!parent) return undefined;
  const isAssigned = (each: Node): boolean => plainAssignmentOf(each.parent ?? each)?.target === each;
  if (/^(attribute|property)$/.test(field) || (isString(node) && isSubscript(parent)))
    return isAssigned(parent) ? undefined : parent.children[0]?.text;
  if (isString(node))
    return parent.children[0] === node ? /^(.+?)\??\.(get|has|pop)$/.exec(parent.parent?.callee ?? '')?.[1] : undefined;
  if (node.type === 'shorthand_property_identifier_pattern') return parent.text;
  const isBound =
    /^(name|key|pattern|alias)$/.test(field) ||
    /parameter|pattern|import|dotted|shorthand/.test(parent.type + node.type);
  return isBound || isAssigned(node) || (field === 'left' && isLoopHeader(parent)) ? undefined : '';
}

function usesOf({ nodes }: FileVersion, name: string): { line: number; owner: string | undefined }[] {
  return nodes
    .filter((node) => (isName(node) || isString(node)) && keyText(node) === name)
    .map((node) => ({ line: node.line, owner: ownerOf(node) }));
}

/** A line that still reads `wrong`, from the same thing as the one that now reads `right`. */
function findLeftUse(
  code: FileVersion,
  line: number,
  wrong: string,
  right: string,
  isKey: boolean,
): number | undefined {
  const corrected = usesOf(code, right).find((use) => use.line === line)?.owner;
  if (corrected === undefined) return undefined;
  const uses = usesOf(code, wrong);
  const isDefined = uses.some(({ owner }) => owner === undefined);
  // Another object may have the name. A line with both names reads one as a fallback for the other.
  const isSameThing = (owner: string | undefined): boolean =>
    corrected === '' ? owner === '' && !isDefined : owner === corrected || (!!owner && !isDefined && isKey);
  return uses.find((use) => isSameThing(use.owner) && !wordsIn(code.lines[use.line - 1]).has(right))?.line;
}

/** The patch corrects a name that does not exist, and the same name is still read elsewhere in the file. */
export async function findLeftNames({ candidate, scope, pairs }: BehaviourObservations): Promise<Doubt[]> {
  const lacked = new Set(candidate.reproduction.symptoms.failures.map(lackedName));
  const values = pairs.flatMap(({ isMadeUp, call }) => (isMadeUp ? [] : call.args.flatMap(nestedValues)));
  const keys = new Set(values.flatMap((value) => [...fieldsOf(value).keys()]));
  for (const { file, line, removed, added } of scope.edits) {
    const right = added.find((token) => /^\p{L}/u.test(token) && (keys.has(token) || added.length === 1));
    const wrong = removed.find((token) => lacked.has(token) || (removed.length === 1 && keys.has(right ?? '')));
    if (!right || !wrong || keys.has(wrong)) continue;
    const code = (await readChanges(candidate.patch).files).find(({ path }) => path === file)?.after;
    const left = code && findLeftUse(code, line, wrong, right, keys.has(right));
    const detail = `The patch corrects ${wrong} to ${right}, but ${file}:${left} still reads ${wrong}.`;
    if (left) return [{ check: 'not-masked', detail }];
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
export function findLeftKeys({ scope }: BehaviourObservations): Doubt[] {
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
