import { splitWords } from '../../../context/code/words';
import { asRenamed, closestName, suitsRole, type KnownName, type CloseName, type Written } from './closest';
import { editDistance } from '../../../system/edit-distance';
import { addedWords, merelyExtends, saysTheSame, unitWords } from './renaming';
import { differsInTense, findMisspelling, type Misspelling } from './misspelling';

const mostNear = 4;

/** The one candidate that was meant: by a misspelling, or else under other words. A call's arguments settle a tie. */
export function meantName<Option extends KnownName>(
  use: Written,
  all: readonly Option[],
): CloseName<Option> | undefined {
  const { name, role, context = [], argumentNames = [] } = use;
  if (all.some((candidate) => candidate.name === name)) return undefined;
  // `timeout_ms` is another quantity than `timeout`, so it stands in nobody's way.
  const candidates = all.filter((other) => !addedWords(name, other.name)?.some((word) => unitWords.has(word)));
  const fitting = candidates.filter(({ fits }) => fits !== false);
  const closest = closestName(use, candidates);
  const misspelling = closestName(use, fitting) ?? (closest && isPlainMisspelling(closest) ? closest : undefined);
  if (misspelling) return isForMany(misspelling, argumentNames) ? undefined : misspelling;

  const usable = all.filter(
    ({ callable, builtIn, fits }) =>
      !builtIn && fits !== false && (role === 'call' ? callable !== false : role === 'type' || !callable),
  );
  const related = usable.filter((other) => addedWords(name, other.name) ?? closestName(use, [other]));
  // `sort_items()` does what `sorted_items()` only gives.
  const mayChangeTense = role !== 'call' || /^(?:is|has)[_A-Z]/.test(name);
  const same = usable.filter(
    (other) =>
      saysTheSame(name, other.name, [...context, ...argumentNames, ...(other.parameters ?? [])]) ||
      (mayChangeTense &&
        (role === 'call' || !other.callable) &&
        differsInTense(splitWords(name), splitWords(other.name))) ||
      isForOne(name, other, argumentNames),
  );
  // A longer name counts when the arguments speak for it: they fit no other, or are named like its parameters.
  const isBorneOut = (other: Option): boolean =>
    other.fits === true &&
    argumentNames.length > 0 &&
    merelyExtends(name, other.name, 'end') &&
    (splitWords(name).length > 1 ||
      candidates.some((rival) => rival.fits === false && addedWords(name, rival.name)) ||
      argumentNames.every((argument, index) => argument === other.parameters?.[index]));
  const [candidate] = same.length > 0 ? same : related.filter(isBorneOut);
  const isAlone = [...same, ...related].every((other) => other.name === candidate?.name);
  return candidate && isAlone && !candidate.onlyRival && !doesOtherwise(use, candidate)
    ? asRenamed(candidate)
    : undefined;
}

/** `door.open()` does what `is_open` only asks, and `get_user(email)` has no id for `get_user_by_id`. */
function doesOtherwise({ name, isResultUnused, argumentNames = [] }: Written, candidate: KnownName): boolean {
  const isQuery = (text: string): boolean =>
    /^(?:is|get|fetch|retrieve|find|lookup|calculate|calc|compute)$/.test(splitWords(text)[0] ?? '');
  if (isResultUnused && isQuery(candidate.name) && !isQuery(name)) return true;
  const needsId = addedWords(name, candidate.name)?.includes('id') ?? false;
  return needsId && /e-?mail|name|slug|title|phone|@/i.test(argumentNames[0] ?? '');
}

/** `delete_user("ann")` is no misspelling of `delete_users(names)`, which would take the text letter by letter. */
function isForMany({ kind, candidate }: CloseName<KnownName>, [argument]: readonly string[]): boolean {
  const [parameter] = candidate.parameters ?? [];
  if (kind !== 'plural' || argument === undefined || !parameter?.endsWith('s') || !candidate.name.endsWith('s'))
    return false;
  return /^["'\d]/.test(argument) || parameter.endsWith(`${argument}s`);
}

/** `add_items("pen", 3)` is `add_item(name, count)`: its arguments describe one thing. */
function isForOne(name: string, { name: meant, fits, parameters = [] }: KnownName, given: readonly string[]): boolean {
  if (!fits || given.length === 0 || name.length <= meant.length || parameters[0]?.endsWith('s')) return false;
  const isNamed = given.every((argument, index) => argument === parameters[index]);
  const isRecord = /^["']/.test(given[0] ?? '') && given.some((argument) => /^\d/.test(argument));
  return (isNamed || isRecord) && findMisspelling(name, meant)?.kind === 'plural';
}

/** A wrong letter or case style, where the two names cannot be two things. */
export const isPlainMisspelling = ({ kind }: Misspelling): boolean => kind === 'typo' || kind === 'style';

/** The names that a reader would wonder about, nearest first, whatever they mean. */
export function nearNames({ name, role }: Written, candidates: readonly KnownName[]): string[] {
  const words = splitWords(name);
  const joined = words.join('');
  const distances = candidates.flatMap((candidate) => {
    if (candidate.name === name || candidate.onlyRival || candidate.name.startsWith('__')) return [];
    if (!suitsRole(candidate, role)) return [];
    const others = splitWords(candidate.name);
    const distance = editDistance(joined, others.join(''));
    const isClose = distance <= (candidate.builtIn ? 1 : Math.min(3, Math.floor(joined.length / 2.3)));
    const shared = words.filter((word) => others.includes(word)).length;
    const sharesWords = !candidate.builtIn && shared > 0 && shared >= Math.max(words.length, others.length) - 1;
    return isClose || sharesWords ? [{ name: candidate.name, distance }] : [];
  });
  return [...new Set(distances.sort((a, b) => a.distance - b.distance).map((near) => near.name))].slice(0, mostNear);
}
