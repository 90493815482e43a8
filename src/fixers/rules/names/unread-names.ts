import { splitWords } from '../../../context/code/words';
import { sameVariable, type Code } from '../code/trees';
import { runnerOf, scopeOf, type Binding, type Occurrence } from '../scopes/scopes';
import { asRenamed, type KnownName, type CloseName } from '../spelling/closest';
import { addedWords, merelyExtends } from '../spelling/renaming';
import { differsInTense } from '../spelling/misspelling';

/** A name in scope. */
export interface NameInScope extends KnownName {
  readonly kind?: Binding['kind'];
}

/** Half a rename leaves `order_total` set and never read, and `total` read and never set. */
export function unreadVariable(
  use: Occurrence,
  code: Code,
  options: readonly NameInScope[],
): CloseName<NameInScope> | undefined {
  const related = options.filter(
    ({ name, builtIn, callable }) =>
      !builtIn && !callable && (addedWords(use.name, name) ?? addedWords(name, use.name) ?? name === use.name),
  );
  const [candidate, another] = related;
  if (!candidate || another || candidate.onlyRival || use.role === 'call') return undefined;
  const { name } = candidate;
  const isSameThing = merelyExtends(use.name, name, 'start') || merelyExtends(name, use.name, 'start');

  return isSameThing && isOwnLocal(name, use) && isUnread(name, use, code) ? asRenamed(candidate) : undefined;
}

/** A name that is set or imported for nothing vouches for a misspelling that spells a word: `total_weigh`, `completeStories()`. */
export function unreadLookalike(
  use: Occurrence,
  code: Code,
  options: readonly NameInScope[],
  isResultUnused: boolean,
): CloseName<NameInScope> | undefined {
  const words = splitWords(use.name);
  const isCutShort = (name: string): boolean =>
    name.slice(0, -1) === use.name && /[a-z]{4}[a-qt-w]$/.test(name) && !name.endsWith('ed');
  const [candidate, another] = options.filter(
    ({ name, builtIn }) =>
      !builtIn && words.length > 1 && (isCutShort(name) || differsInTense(words, splitWords(name))),
  );
  if (!candidate || another || candidate.onlyRival || candidate.fits === false || !isUnread(candidate.name, use, code))
    return undefined;
  const isMeant =
    use.role === 'call'
      ? candidate.kind === 'import' && !isResultUnused
      : isOwnLocal(candidate.name, use) && !candidate.callable;
  return isMeant ? asRenamed(candidate) : undefined;
}

/** Whether it sets a Python function's variable that nothing reads. That does nothing, and fails nowhere. */
export function isLostAssignment(code: Code, use: Occurrence | undefined): boolean {
  if (!code.isPython || !use?.binding || use.scope.kind !== 'function') return false;
  return sameVariable(code, use).every(({ binding }) => binding?.kind === 'variable');
}

export function isUnread(name: string, use: Occurrence, code: Code): boolean {
  return sameVariable(code, { name, scope: use.scope }).every(({ binding }) => binding);
}

export function isOwnLocal(name: string, use: Occurrence): boolean {
  const home = scopeOf(name, use.scope);
  return home !== undefined && runnerOf(home) === runnerOf(use.scope);
}
