import type { SourceFile } from '../../context/code/codebase';
import { holdsLine } from '../../context/code/nodes';
import { wordPattern } from '../../context/files/search';
import { globalHasMember, isWellKnownScriptName, scriptGlobals } from './known/javascript';
import { isWellKnownPythonName, pythonBuiltins } from './known/python';
import { classMembers } from './members/classes';
import { moduleMembers } from './members/modules';
import { correctDefinition, describeCorrection, isImportable } from './project-names';
import { isPython, readMessage, suggestedName, type Rule, type RuleInput } from './rule';
import { occurrencesOf, rename } from './scopes/occurrences';
import { runnerOf, scopeOf, visibleScopes, type Binding, type Occurrence, type Scope } from './scopes/scopes';
import { closestName, type Candidate, type Match } from './spelling/closest';

interface Option extends Candidate {
  readonly kind?: Binding['kind'];
}

const messages = [
  /^(?:global )?name '(?<name>[^']+)' is not defined/,
  /^(?:cannot access )?local variable '(?<local>[^']+)' (?:where it is not|referenced before)/,
  /^(?<name>[\p{L}\p{N}_$]+) is not defined$/mu,
  /Cannot find name '(?<name>[^']+)'/,
  /No value exists in scope for the shorthand property '(?<name>[^']+)'/,
];
const mostUses = 200;

/** An undefined variable, function, class or type that is a slip for one in scope. */
export const misspeltName: Rule = async (input) => {
  const { failure, codebase, file, line } = input;
  const { name: undefinedName, local } = readMessage(failure, messages);
  const name = undefinedName ?? local;
  if (name === undefined || (isPython(file) ? isWellKnownPythonName(name) : isWellKnownScriptName(name)))
    return undefined;
  const all = (await occurrencesOf(file)).filter((occurrence) => occurrence.name === name);
  const uses = all.filter(({ scope, binding }) => !binding && !scopeOf(name, scope));
  const failing = useOnLine(uses, line, file);
  if (!failing || uses.length > mostUses) return undefined;
  // Bound in another block of this function, or declared global: the trouble is scope, not spelling.
  const definitions = all.filter(({ binding }) => binding);
  if (!isPython(file) && definitions.some(({ scope }) => runnerOf(scope) === runnerOf(failing.scope))) return undefined;
  if (
    isPython(file) &&
    all.some((item) => /^\s*(?:global|nonlocal)\s/.test(file.lines[item.line - 1] ?? '')) &&
    definitions.length > 0
  )
    return undefined;

  const extras = await namesBesidesScope(input);
  const match = matchAt(failing, file, extras);
  if (!match || (definitions.length > 0 && match.kind !== 'typo')) return undefined;
  const meant = match.candidate.name;
  const home = scopeOf(meant, failing.scope);
  if (local !== undefined && home !== runnerOf(failing.scope)) return undefined;
  if (await isImportable(codebase, file, name)) return undefined;
  if (match.kind === 'reversed') return correctDefinition(codebase, file, meant, name);

  // Another use is corrected when it would mean the same variable, and nothing nearer competes there.
  const isSame = (use: Occurrence): boolean =>
    scopeOf(meant, use.scope) === home &&
    (use.scope === failing.scope || matchAt(use, file, extras)?.candidate.name === meant);
  const replacements = rename(file, uses.filter(isSame), meant);
  return {
    rootCause: `\`${name}\` is not defined. ${describeCorrection(meant, replacements.length)}`,
    file,
    replacements,
  };
};

/** A statement that spans lines may be reported at any of them. */
function useOnLine(uses: readonly Occurrence[], line: number, file: SourceFile): Occurrence | undefined {
  const holder = file.definitions.findLast((item) => holdsLine(item, line));
  const isNear = (use: Occurrence): boolean =>
    Math.abs(use.line - line) <= 10 && file.definitions.findLast((item) => holdsLine(item, use.line)) === holder;
  return uses.find((use) => use.line === line) ?? uses.find(isNear);
}

/** Built-ins, star imports, and the enclosing class's members, which would need `self.` or `this.`. */
async function namesBesidesScope({ failure, codebase, file, line }: RuleInput): Promise<Option[]> {
  const options: Option[] = [...(isPython(file) ? pythonBuiltins : scriptGlobals())];
  const suggested = suggestedName(failure);
  for (const { module, local } of isPython(file) ? file.imports : []) {
    if (local === '*') options.push(...((await moduleMembers(codebase, file, module))?.names ?? []));
  }
  for (const cell of await codebase.otherCells(file)) {
    const bound = (await occurrencesOf(cell)).filter(({ binding, scope }) => binding && scope.kind === 'module');
    options.push(...bound.map(({ name, binding }) => ({ name, ...binding })));
  }
  // tsc knows the globals of libraries such as the DOM.
  if (suggested !== undefined && !isPython(file)) options.push({ name: suggested, builtIn: true });
  const definition = file.definitions.findLast((item) => item.kind === 'class' && holdsLine(item, line));
  const members = definition ? (await classMembers(codebase, { file, definition })).names : [];
  return [...options, ...members.filter(({ builtIn }) => !builtIn).map((member) => ({ ...member, onlyRival: true }))];
}

function matchAt(use: Occurrence, file: SourceFile, extras: readonly Option[]): Match<Option> | undefined {
  const inScope = new Map<string, Option>();
  const runner = runnerOf(use.scope);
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
  const options = [...inScope.values(), ...extras.filter(({ name }) => !inScope.has(name))];
  const match = closestName({ name: use.name, role: use.role, source: file.text }, options);
  return match && meansTheSame(match, use, file) ? match : undefined;
}

/** Two well-spelt names are often two things: `item` and `items`, `error` and `Error`. */
function meansTheSame({ kind, candidate }: Match<Option>, use: Occurrence, file: SourceFile): boolean {
  if (kind === 'typo' || kind === 'style') return true;
  if (kind === 'reversed') return !candidate.builtIn;
  const runner = runnerOf(use.scope);
  if (kind === 'capital') {
    const member = /^\.([\w$]+)/.exec(file.text.slice(use.end, use.end + 100))?.[1];
    if (use.role === 'call' || use.role === 'type')
      return candidate.builtIn || candidate.callable || candidate.kind === 'import';
    if (!candidate.builtIn) return candidate.kind !== 'import' || member !== undefined;
    return isPython(file) || candidate.callable === false || globalHasMember(candidate.name, member);
  }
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

/** Where the named function or module starts that holds a scope. A callback is part of the code around it. */
function outerStart(scope: Scope): number {
  return scope.name === undefined && scope.parent ? outerStart(scope.parent) : scope.start;
}
