import type { SourceFile } from '../../../context/code/codebase';
import { classTypes, functionTypes, isKind } from '../../../languages';
import { ancestorOf } from '../../../languages/nodes';
import { wordPattern } from '../../../system/text';
import { callOf, fitOf, readSignature, type CallSite } from '../code/calls';
import { isWholeStatement, lastName, readAssignment } from '../code/syntax';
import { nodeAt, sameVariable, type Code } from '../code/trees';
import { edit } from '../edits';
import { gather, ofKind } from '../flow/values';
import { valuesOfTarget } from '../flow/variables';
import { globalHasMember } from '../known/javascript';
import { moduleMembers } from '../members/modules';
import { shapeOfClass } from '../members/shapes';
import { correctDefinition, isImportable, isReadAsProperty } from '../project-names';
import { isPython, suggestedName, type FileEdit, type Rule, type RuleAnswer, type RuleInput } from '../rule';
import { renameOccurrences, topLevelNames } from '../scopes/occurrences';
import { isUnbound, runnerOf, scopeOf, visibleScopes, type Occurrence, type Scope } from '../scopes/scopes';
import { closestName, type CloseName } from '../spelling/closest';
import { pickName } from '../spelling/pick-name';
import { isPlainMisspelling, meantName, nearNames } from '../spelling/meant-name';
import { describeMatch, offerNames } from '../wording';
import { withSilentNames } from './silent-names';
import { findUndefinedName, type UndefinedName } from './undefined-name';
import {
  isLostAssignment,
  isOwnLocal,
  isUnread,
  unreadLookalike,
  unreadVariable,
  type NameInScope,
} from './unread-names';

const mostUses = 200;

/** An undefined variable, function, class or type that is a misspelling of one in scope. */
export const misspeltName: Rule = (input) => andSilentNames((failing) => repair(failing, 'misspelling'))(input);

/** Makes a rule for an undefined name also fix the typos and missing imports that fail nowhere. */
export function andSilentNames(rule: Rule): Rule {
  return async (input) => withSilentNames(input, await rule(input), (silent) => repair(silent, 'typo'));
}

/** The same for a name in other words, and the choices when none is sure. A missing import is likelier, so this runs later. */
export const renamedName: Rule = (input) => repair(input, 'renaming');

/** `totl = totl + 1` beside `total`: the assignment makes the typo a local variable, which never gets a first value. */
export const misspeltLocal: Rule = async (input) => {
  const found = await findUndefinedName(input);
  if (!found?.isLocal) return undefined;
  const { name, code, failing } = found;
  const home = scopeOf(name, failing.scope);
  const uses = sameVariable(code, failing);
  const isSetBefore = uses.some(({ binding }) => binding && binding.readyAt <= failing.start);
  const options = optionsAt(failing, code, []).filter((option) => option.name !== name);
  const match = closestName({ name, role: failing.role, source: code.file }, options);
  if (isSetBefore || !match || !isPlainMisspelling(match) || scopeOf(match.candidate.name, failing.scope) !== home)
    return undefined;
  const replacements = renameOccurrences(uses, match.candidate.name, false);
  const rootCause = `\`${name}\` has no value: ${describeMatch(match, replacements.length)}`;
  return { rootCause, edits: [{ file: code.file, replacements }] };
};

async function repair(input: RuleInput, reach: 'typo' | 'misspelling' | 'renaming'): Promise<RuleAnswer> {
  const isLate = reach === 'renaming';
  const { codebase, file } = input;
  const found = await findUndefinedName(input);
  if (!found?.unbound.includes(found.failing) || found.unbound.length > mostUses) return undefined;
  const { name, code, failing, unbound } = found;
  if (isOutOfReach(found)) return undefined;

  const extras = await namesBesidesScope(input, found);
  const match = matchAt(failing, code, extras);
  if (!isLate && !isWithin(reach, match)) return undefined;
  if (
    isKnownElsewhere(found, isLate ? suggestedName(input.failure) : undefined) ||
    (await isImportable(codebase, file, name))
  )
    return undefined;
  const keepsKey = unbound.some(({ shorthand }) => shorthand) && (await isReadAsProperty(codebase, file, name));
  if (match && !(await isInDoubt(input, found, match)))
    return isLate && match.kind !== 'renamed' ? undefined : correct(input, found, match, extras, keepsKey);
  const near = isLate ? nearNames({ name, role: failing.role, source: file }, optionsAt(failing, code, extras)) : [];
  const here = unbound.filter(({ scope }) => runnerOf(scope) === runnerOf(failing.scope));
  return offerNames(`\`${name}\` is not defined`, name, near, (other) => [
    edit(file, ...renameOccurrences(here, other, keepsKey)),
  ]);
}

const isWithin = (reach: 'typo' | 'misspelling', match: CloseName<NameInScope> | undefined): boolean =>
  match !== undefined && (reach === 'typo' ? match.kind === 'typo' : match.kind !== 'renamed');

/** A well-known name needs an import. Once those rules have had their turn, the runtime's word on one wrong letter counts. */
function isKnownElsewhere({ name, code }: UndefinedName, suggested: string | undefined): boolean {
  const isCorrected = suggested !== undefined && pickName(name, [suggested], false, suggested) !== undefined;
  return !isCorrected && code.language.isWellKnown(name);
}

/** Bound in another block of this function, or declared global: the trouble is scope, not spelling. */
function isOutOfReach({ code, failing, all }: UndefinedName): boolean {
  const definitions = all.filter(({ binding }) => binding);
  return code.isPython
    ? definitions.length > 0 &&
        all.some((item) => /^\s*(?:global|nonlocal)\s/.test(code.file.lines[item.line - 1] ?? ''))
    : definitions.some(({ scope }) => runnerOf(scope) === runnerOf(failing.scope));
}

async function isInDoubt(
  input: RuleInput,
  found: UndefinedName,
  { kind, candidate }: CloseName<NameInScope>,
): Promise<boolean> {
  const { name, code, failing, all } = found;
  const meant = candidate.name;
  const isHere = scopeOf(meant, failing.scope) === runnerOf(failing.scope);
  // Another function's local of this name may be what the author had in mind.
  const isElsewhere =
    all.some(({ binding }) => binding) &&
    kind !== 'typo' &&
    !(kind === 'renamed' && isHere) &&
    !(candidate.kind === 'variable' && isOwnLocal(meant, failing) && isUnread(meant, failing, code));
  if (isElsewhere || (found.isLocal && !isHere)) return true;
  return kind === 'plural' && meant.length > name.length && isListForItem(input, found, meant);
}

async function correct(
  input: RuleInput,
  found: UndefinedName,
  match: CloseName<NameInScope>,
  extras: readonly NameInScope[],
  keepsKey: boolean,
): Promise<RuleAnswer> {
  const { codebase, file } = input;
  const { name, code, failing, all, unbound } = found;
  const meant = match.candidate.name;
  if (match.kind === 'reversed') return correctDefinition(codebase, file, meant, name);

  // Another use is corrected when it would mean the same, and nothing nearer competes there.
  const isSame = (use: Occurrence): boolean =>
    use.scope === failing.scope || matchAt(use, code, extras)?.candidate.name === meant;
  // `totl = 0` beside `total` is the same typo.
  const strays = all.filter(
    (use) => isPlainMisspelling(match) && use.scope.bindings.has(meant) && isLostAssignment(code, use),
  );
  const own = { file, replacements: renameOccurrences([...unbound.filter(isSame), ...strays], meant, keepsKey) };
  const edits = [own, ...(await sameElsewhere(input, name, meant, extras, keepsKey))];
  const count = edits.flatMap((edit) => edit.replacements).length;
  return { rootCause: `\`${name}\` is not defined: ${describeMatch(match, count)}`, edits };
}

/** `Hello ${userName}` would print all of `userNames`, and fail nowhere. */
async function isListForItem(
  { flow }: RuleInput,
  { code, failing, node }: UndefinedName,
  meant: string,
): Promise<boolean> {
  if (!isKind(node.parent, 'interpolation') && node.parent?.type !== 'binary_expression') return false;
  const bound = sameVariable(code, { name: meant, scope: failing.scope }).filter(({ binding }) => binding);
  const values = await gather(bound, (use) => valuesOfTarget(flow, nodeAt(code, use)));
  return ofKind(values, 'list').length > 0;
}

/** The same misspelling in other files, where a handler may swallow it or no run may reach it. */
async function sameElsewhere(
  { file, flow }: RuleInput,
  name: string,
  meant: string,
  extras: readonly NameInScope[],
  keepsKey: boolean,
): Promise<FileEdit[]> {
  const builtIns = extras.filter(({ builtIn }) => builtIn);
  const others = (await flow.trees.patchableWith(name, file.path)).filter((code) => code.file.path !== file.path);
  return others.map((code) => {
    const unbound = code.occurrences.filter((use) => use.name === name && isUnbound(use));
    const uses = unbound.filter((use) => matchAt(use, code, builtIns)?.candidate.name === meant);
    return { file: code.file, replacements: renameOccurrences(uses, meant, keepsKey) };
  });
}

/** Built-ins, star imports, and the enclosing class's members, which would need `self.` or `this.`. */
async function namesBesidesScope(
  { failure, codebase, file, flow }: RuleInput,
  { code, node }: UndefinedName,
): Promise<NameInScope[]> {
  const options: NameInScope[] = [...code.language.builtIns];
  const suggested = suggestedName(failure);
  for (const { module, local } of code.isPython ? file.imports : []) {
    if (local === '*') options.push(...((await moduleMembers(codebase, file, module))?.names ?? []));
  }
  for (const cell of await codebase.otherCells(file)) {
    options.push(...(await topLevelNames(cell)).map(({ name, binding }) => ({ name, ...binding })));
  }
  // tsc knows the globals of libraries such as the DOM.
  if (suggested !== undefined && !code.isPython) options.push({ name: suggested, builtIn: true });
  const owner = ancestorOf(node, classTypes);
  const members = owner ? (await shapeOfClass(flow, owner)).names : [];
  // `self.total = total` cannot mean the attribute that it sets.
  const isSet = (name: string): boolean =>
    node.parent?.text.replace(/^(?:self|this)\./, '').startsWith(`${name} =`) ?? false;
  return [
    ...options,
    ...members
      .filter(({ builtIn, name }) => !builtIn && !isSet(name))
      .map((member) => ({ ...member, onlyRival: true })),
  ];
}

function optionsAt(use: Occurrence, code: Code, extras: readonly NameInScope[]): NameInScope[] {
  const inScope = new Map<string, NameInScope>();
  const runner = runnerOf(use.scope);
  const call = use.role === 'call' ? callOf(nodeAt(code, use)) : undefined;
  for (const scope of visibleScopes(use.scope).reverse()) {
    for (const [name, bindings] of scope.bindings) {
      const { kind, callable } = bindings[0] ?? {};
      const isUnset = runnerOf(scope) === runner && bindings.every(({ readyAt }) => readyAt > use.start);
      const isUncalledSelf = name === runner.name && kind !== 'parameter' && scope !== runner && use.role !== 'call';
      const isWrongSort = use.role !== 'type' && bindings.every((binding) => binding.kind === 'type');
      if (isUncalledSelf || isWrongSort) inScope.delete(name);
      else if (isUnset) inScope.set(name, { name, onlyRival: true, builtIn: true });
      else inScope.set(name, { name, kind, callable: bindings.length === 1 ? callable : undefined });
    }
  }
  if (call) addSignatures(inScope, use, code, call);
  return [...inScope.values(), ...extras.filter(({ name }) => !inScope.has(name))];
}

/** Tells of each function in scope whether it takes the arguments of `call`. */
function addSignatures(inScope: Map<string, NameInScope>, use: Occurrence, code: Code, call: CallSite): void {
  for (const bound of code.occurrences) {
    const option = bound.binding?.callable ? inScope.get(bound.name) : undefined;
    if (option?.kind !== 'function' && !option?.callable) continue;
    if (scopeOf(bound.name, use.scope) !== bound.scope) continue;
    const { parent } = nodeAt(code, bound);
    const definition = readAssignment(parent).value ?? parent;
    if (definition && functionTypes.includes(definition.type))
      inScope.set(bound.name, { ...option, ...fitOf(readSignature(definition), call) });
  }
}

function matchAt(use: Occurrence, code: Code, extras: readonly NameInScope[]): CloseName<NameInScope> | undefined {
  const options = optionsAt(use, code, extras);
  const call = use.role === 'call' ? callOf(nodeAt(code, use)) : undefined;
  const argumentNames = call?.positional.map(lastName);
  const isResultUnused = isWholeStatement(call?.node);
  const match =
    meantName({ name: use.name, role: use.role, source: code.file, argumentNames, isResultUnused }, options) ??
    unreadVariable(use, code, options) ??
    unreadLookalike(use, code, options, isResultUnused);
  // A function does not call itself under another name.
  if (match?.kind === 'renamed' && match.candidate.name === runnerOf(use.scope).name) return undefined;
  return match && meansTheSame(match, use, code.file) ? match : undefined;
}

/** Two well-spelt names are often two things: `item` and `items`, `error` and `Error`. */
function meansTheSame({ kind, candidate }: CloseName<NameInScope>, use: Occurrence, file: SourceFile): boolean {
  if (kind === 'typo' || kind === 'style') return true;
  if (kind === 'reversed') return !candidate.builtIn;
  if (kind === 'renamed') return candidate.kind !== 'import' || use.role === 'call';
  const runner = runnerOf(use.scope);
  if (kind === 'capital') return meansTheSameRecased(candidate, use, file);
  if (candidate.builtIn || candidate.kind === 'loop' || candidate.name === runner.name) return false;
  // Inside a loop over `items`, `item` is a missing loop variable.
  const before = file.text.slice(Math.max(outerStart(runner), use.start - 2_000), use.end + 200);
  const [plural, singular] = [candidate.name, use.name].sort((a, b) => b.length - a.length);
  const name = wordPattern(plural ?? '').source;
  const isLoopedOver = new RegExp(
    `\\bfor\\b.{0,80}${name}|${name}\\.(?:forEach|map|filter|reduce|find|some|every)\\(`,
    'u',
  );
  return singular === candidate.name || !isLoopedOver.test(before);
}

function meansTheSameRecased(candidate: NameInScope, use: Occurrence, file: SourceFile): boolean {
  const member = /^\.([\w$]+)/.exec(file.text.slice(use.end, use.end + 100))?.[1];
  if (use.role === 'call' || use.role === 'type')
    return candidate.builtIn || candidate.callable || candidate.kind === 'import';
  const isConstant = /^[A-Z\d]+(?:_[A-Z\d]+)+$/.test(candidate.name);
  if (!candidate.builtIn) return candidate.kind !== 'import' || member !== undefined || isConstant;
  return isPython(file) || candidate.callable === false || globalHasMember(candidate.name, member);
}

/** Where the named function or module starts that holds a scope. A callback is part of the code around it. */
function outerStart(scope: Scope): number {
  return scope.name === undefined && scope.parent ? outerStart(scope.parent) : scope.start;
}
