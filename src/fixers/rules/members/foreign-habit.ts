import { fillForm } from '../code/node-edits';
import { lookupsIn, lookupsNamed, renameLookup, type Lookup } from '../code/lookups';
import { codeOf } from '../code/trees';
import { codesToSweep } from '../codes-around';
import { isKnown, ofKind, type Value } from '../flow/values';
import { formOf } from '../known/habits';
import { pythonTypes } from '../known/python';
import { type FileEdit, type Rule, type RuleInput } from '../rule';
import { missesOf, type Miss } from './find-miss';
import { isDefined } from './defined-names';
import { withNearbyMisspellings } from './nearby-misspellings';
import { siblingsOf } from './same-mistake';

const mostLookups = 200;
const scriptTypes: readonly (readonly [RegExp, string])[] = [
  [/^Array$|\[\]$/, 'list'],
  [/^string$/i, 'text'],
  [/^Set\b/, 'set'],
  [/^Map\b/, 'map'],
  [/^Object$/, 'mapping'],
];

/** Another language's way with a built-in type: `stack.push(x)` in Python, `text.strip()` in JavaScript. */
export const foreignHabit: Rule = async (input) => {
  for (const miss of await missesOf(input)) {
    const { lookup } = miss;
    const type = lookup.form === 'dot' ? await typeOf(input, miss) : undefined;
    const first = type === undefined ? undefined : rewrite(lookup, type);
    if (!first || type === undefined || (type === 'dict' && mayBeKey(miss))) continue;
    const edits = [first, ...(await sameHabits(input, lookup, type))];
    const { title } = codeOf(lookup.node).language;
    const form = formFor(lookup, type) ?? '';
    const shown = form.replace(/^\./, '').replaceAll('$1', 'a').replaceAll('$2', 'b').replaceAll('$', 'value');
    return withNearbyMisspellings(input, {
      rootCause: `\`${lookup.name}\` comes from another language: ${title} writes \`${shown}\`${edits.length > 1 ? ` (and ${edits.length - 1} more of the kind)` : ''}.`,
      edits,
    });
  }
  return undefined;
};

/** A dictionary's `size` may be one of its keys. */
function mayBeKey({ lookup: { name, call }, recorded, holders }: Miss): boolean {
  const lacksKey = ofKind(holders, 'mapping').some(({ entries }) => !entries.has(name));
  return !call && (recorded?.keys?.includes(name) ?? !lacksKey);
}

function formFor(lookup: Lookup, type: string): string | undefined {
  const { name, call, node } = lookup;
  const habits = codeOf(node).language.habits[type];
  const form = formOf(habits, name, call?.positional.length);
  if (form !== undefined || call || !codeOf(node).isPython || type === 'dict') return form;
  // Python binds a method that is only read, as in `add = rows.append`.
  return [0, 1].map((count) => formOf(habits, name, count)).find((other) => other?.startsWith('.'));
}

function rewrite(lookup: Lookup, type: string): FileEdit | undefined {
  const { call, node, receiver, isWrite, form: syntax } = lookup;
  const isPlain = syntax === 'dot' && !isWrite && !call?.isSpread && !call?.keywords.size;
  const form = isPlain ? formFor(lookup, type) : undefined;
  if (form === undefined) return undefined;
  if (form.startsWith('.')) return renameLookup(lookup, form.slice(1));
  if (!call && /^\$\.\w+$/.test(form)) return renameLookup(lookup, form.slice(2));
  return fillForm(form, call?.node ?? node, receiver, call?.positional ?? []);
}

function typeOfValues({ node }: Lookup, values: readonly Value[]): string | undefined {
  const [kind, another] = new Set(values.filter(isKnown).map((value) => value.kind));
  return kind === undefined || another ? undefined : codeOf(node).isPython ? (pythonTypes[kind] ?? kind) : kind;
}

async function typeOf(input: RuleInput, { lookup, owner, holders, recorded }: Miss): Promise<string | undefined> {
  const code = codeOf(lookup.node);
  if (code.isPython)
    return owner?.replace(/^collections\./, '').replace(/^(?:defaultdict|OrderedDict|Counter)$/, 'dict');
  if (lookup.receiver.text === 'JSON') return 'json';
  const named = owner ?? recorded?.type;
  if (named !== undefined) return scriptTypes.find(([pattern]) => pattern.test(named))?.[1];
  if (holders.some(isKnown) || !lookup.call) return typeOfValues(lookup, holders);
  // Of unknown type, it is taken for a text or an array when nothing of the project's has such a method.
  if (await isDefined(input, code, lookup.name)) return undefined;
  const isBuiltIn = [Array, String, Map, Set].some(({ prototype }) => lookup.name in prototype);
  return isBuiltIn
    ? undefined
    : ['text', 'list'].find((type) =>
        formOf(code.language.habits[type], lookup.name, lookup.call?.positional.length)?.startsWith('.'),
      );
}

/** The same name across the project, and every other habit near the failure, on values whose type is known. */
async function sameHabits(input: RuleInput, failed: Lookup, type: string): Promise<FileEdit[]> {
  const { flow } = input;
  const code = codeOf(failed.node);
  const tables = Object.keys(code.language.habits);
  const { around, farther } = await codesToSweep(input, code, failed.name);
  const lookups = [...around.flatMap(lookupsIn), ...farther.flatMap((other) => lookupsNamed(other, failed.name))]
    .filter((other) => !other.node.equals(failed.node) && tables.some((table) => rewrite(other, table)))
    .slice(0, mostLookups);
  const siblings = siblingsOf(failed);
  const edits: FileEdit[] = [];
  for (const lookup of lookups) {
    const holders = await flow.holdersOf(lookup);
    const typeOfVariable = siblings.includes(lookup) ? type : undefined;
    const known = holders.some(isKnown) ? typeOfValues(lookup, holders) : typeOfVariable;
    const isOwn = holders.some(
      (holder) => holder.kind === 'mapping' && (holder.entries.has(lookup.name) || !lookup.call || holder.isRecord),
    );
    const edit = known === undefined || isOwn ? undefined : rewrite(lookup, known);
    if (edit) edits.push(edit);
  }
  return edits;
}
