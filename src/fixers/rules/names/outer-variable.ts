import { loopTypes } from '../../../languages';
import { ancestorOf, childrenOf, descendantsOf, field } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { wordPattern } from '../../../system/text';
import { insertAfter, insertBefore, replaceNode } from '../code/node-edits';
import { functionAround, holds, mayDiscard, nodesAtLine, ownNodes, statementOf } from '../code/syntax';
import { codeOf, nodeAt, occurrenceOf, sameVariable, type Code } from '../code/trees';
import { readMessage, type FileEdit, type Rule, type RuleAnswer, type RuleInput } from '../rule';
import { outerScopeOf, runnerOf, scopeOf, type Scope } from '../scopes/scopes';
import { findUndefinedName } from './undefined-name';
import { isLostAssignment } from './unread-names';

/** A Python function changes a variable of the module, or of the function around it, without declaring that. */
export const outerVariable: Rule = async (input) => {
  const found = await findUndefinedName(input);
  if (!found?.isLocal) return wrongDeclaration(input);
  const { name, code, failing, all } = found;
  const inner = runnerOf(failing.scope);
  const home = outerScopeOf(name, inner);
  const definition = functionAround(found.node);
  const outside = home?.bindings.get(name) ?? [];
  if (!home || !definition || !outside.every(({ kind }) => kind === 'variable' || kind === 'parameter'))
    return undefined;
  const own = inner.bindings.get(name) ?? [];
  // With an assignment before it, the name is a local variable that some path leaves unset.
  if (own.some(({ kind, readyAt }) => kind !== 'variable' || readyAt <= failing.start)) return undefined;
  // The outer variable must have had its value by the time of the call.
  const caller = (await input.frames()).find(
    (frame) => frame.file === code.file && frame.function === (home.name ?? '<module>'),
  );
  const firstSet = all.find(({ binding, scope }) => binding && scope === home);
  if (caller && firstSet && firstSet.line >= caller.line) return undefined;

  const keyword = home.kind === 'module' ? 'global' : 'nonlocal';
  const counters = targetsIn(definition, 'augmented_assignment')
    .filter((node) => isVariableOf(home, node.text) && changesOuter(code, node.text, inner, home))
    .filter((node) => !mayNeedFirstValue(node, definition, home));
  const names = [name, ...counters.map(({ text }) => text)];
  const edits = descendantsOf(code.root, 'function_definition').flatMap((node) => {
    const { scope } =
      code.occurrences.find(({ scope }) => scope.kind === 'function' && scope.start === node.startIndex) ?? {};
    if (!scope) return [];
    const changed = scope === inner ? names : names.filter((other) => changesOuter(code, other, scope, home));
    // An assignment that the function never reads does nothing until its name is declared.
    const lost = targetsIn(node, 'assignment')
      .filter(
        (target) =>
          target.text !== '_' && isVariableOf(home, target.text) && isLostAssignment(code, occurrenceOf(target)),
      )
      .map(({ text }) => text)
      .filter((other) => changesOuter(code, other, scope, home) && (changed.length > 0 || isState(node, other, home)));
    const declared = [...new Set([...changed, ...lost])];
    return declared.length > 0 ? declare(node, `${keyword} ${declared.join(', ')}`) : [];
  });
  if (mayNeedFirstValue(found.node, definition, home)) {
    const rootCause = `\`${name}\` is summed and returned, so it may need a first value of its own rather than \`${keyword}\`.`;
    return { rootCause, choices: [{ label: `Declare \`${keyword} ${name}\``, edits }] };
  }
  return {
    rootCause: `Assigning to \`${name}\` makes it local to \`${inner.name}\`, so it needs \`${keyword} ${name}\`.`,
    edits,
  };
};

const targetsIn = (definition: SyntaxNode, type: string): SyntaxNode[] =>
  ownNodes(definition, type).flatMap((node) => field(node, 'left') ?? []);

const isVariableOf = (scope: Scope, name: string): boolean =>
  scope.bindings.get(name)?.every(({ kind }) => kind === 'variable') ?? false;

/** A sum that is made in a loop and returned, and that nothing else reads, may be meant to start afresh in each call. */
function mayNeedFirstValue(variable: SyntaxNode, definition: SyntaxNode, home: Scope): boolean {
  const code = codeOf(definition);
  const name = variable.text;
  const reads = sameVariable(code, { name, scope: home }).filter(({ binding }) => !binding);
  const isShared = reads.some((use) => !holds(definition, nodeAt(code, use)));
  const isReturned = ownNodes(definition, 'return_statement').some(({ text }) => wordPattern(name).test(text));
  const isSummed = holds(definition, ancestorOf(variable, loopTypes) ?? code.root);
  return isSummed && isReturned && !isShared;
}

/** Whether a function only sets the name, which fails nowhere, or reads it before it sets it. */
function changesOuter(code: Code, name: string, scope: Scope, home: Scope): boolean {
  if (outerScopeOf(name, scope) !== home) return false;
  const uses = code.occurrences.filter(
    (use) => use.name === name && (use.scope === scope || scopeOf(name, use.scope) === scope),
  );
  const parents = uses.map((use) => nodeAt(code, use).parent);
  if (parents.some((parent) => /^(?:global|nonlocal)_statement$/.test(parent?.type ?? ''))) return false;
  const bindings = scope.bindings.get(name) ?? [];
  if (bindings.some(({ kind }) => kind !== 'variable') || parents.some((parent) => field(parent, 'type'))) return false;
  const isAugmented = parents.some(
    (parent) => parent?.type === 'augmented_assignment' && field(parent, 'left')?.text === name,
  );
  const firstRead = uses.find(({ binding }) => !binding);
  return (
    (bindings.length > 0 || isAugmented) && (!firstRead || bindings.every(({ readyAt }) => readyAt > firstRead.start))
  );
}

/** Whether a lost assignment was surely meant for the outer variable, which starts as a plain literal and is read. */
function isState(definition: SyntaxNode, name: string, home: Scope): boolean {
  const code = codeOf(definition);
  const outer = sameVariable(code, { name, scope: home });
  const [first, another] = outer.filter(({ binding, scope }) => binding && scope === home);
  const start = first && field(nodeAt(code, first).parent, 'right');
  return (
    !another &&
    /^(?:none|true|false|0|0\.0|""|''|\[\]|\{\})$/i.test(start?.text ?? '') &&
    outer.some(({ binding }) => !binding) &&
    !ownNodes(definition, 'assignment').some((node) => field(node, 'left')?.text === name && mayDiscard(node))
  );
}

/** Puts a statement first in a function, after its docstring. */
function declare(definition: SyntaxNode, text: string): FileEdit {
  const statements = childrenOf(field(definition, 'body'));
  const [first = definition] = statements;
  const before = codeOf(definition).file.lines[first.startPosition.row]?.slice(0, first.startPosition.column) ?? '';
  const separator = before.trim() === '' ? `\n${before}` : '; ';
  const isDocstring = first.type === 'expression_statement' && first.firstChild?.type === 'string';
  if (isDocstring) return insertAfter(first, separator + text);
  const comment = definition.children.find(
    (child) => child?.type === 'comment' && child.startPosition.column === before.length,
  );
  return insertBefore(comment ?? first, text + separator);
}

/** `global` where the variable is the enclosing function's, or `nonlocal` where it is the module's. */
async function wrongDeclaration({ failure, flow, file, line }: RuleInput): Promise<RuleAnswer> {
  const { unbound, undefinedName } = readMessage(failure, [
    /^no binding for nonlocal '(?<unbound>\w+)'/,
    /^name '(?<undefinedName>\w+)' is not defined/,
  ]);
  const name = unbound ?? undefinedName;
  const code = name === undefined ? undefined : await flow.trees.of(file);
  const [here] = nodesAtLine(code, line, 'identifier');
  const definition = here && functionAround(statementOf(here));
  const [written, meant] = unbound ? ['nonlocal', 'global'] : ['global', 'nonlocal'];
  const statement =
    definition && ownNodes(definition, `${written}_statement`).find(({ text }) => text === `${written} ${name}`);
  const use = statement?.lastChild && occurrenceOf(statement.lastChild);
  const home = use && outerScopeOf(use.name, use.scope);
  if (!statement || !home || (home.kind === 'module') !== (meant === 'global')) return undefined;
  const owner = meant === 'global' ? 'the module' : `\`${home.name}\``;
  return {
    rootCause: `\`${name}\` belongs to ${owner}, so it needs \`${meant}\`, not \`${written}\`.`,
    edits: [replaceNode(statement, `${meant} ${name}`)],
  };
}
