import { isKind } from '../../../languages';
import { ancestorOf, childrenOf, field, spanOf } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { holds, isAssigned } from '../code/syntax';
import { nodeAt } from '../code/trees';
import { missingPythonImport } from '../imports/python/missing-import';
import { missingScriptImport } from '../imports/script/missing-import';
import type { Rule, RuleAnswer, RuleInput } from '../rule';
import { isUnbound } from '../scopes/scopes';
import { findUndefinedName } from './undefined-name';

const mostNames = 5;

/**
 * Adds to the fix of an undefined name those of the file's other undefined names that would fail nowhere: a handler
 * swallows the error, or JavaScript makes a global. Each is put to the rules as if it had failed.
 */
export async function withSilentNames(input: RuleInput, repaired: RuleAnswer, repairTypo: Rule): Promise<RuleAnswer> {
  if (!repaired || 'choices' in repaired) return repaired;
  let fix = repaired;
  for (const node of await silentNames(input)) {
    const [name, line] = [node.text, spanOf(node).start];
    const rules = isAssigned(node) ? [repairTypo] : [repairTypo, missingPythonImport, missingScriptImport];
    const failure = {
      ...input.failure,
      message: input.failure.language === 'python' ? `name '${name}' is not defined` : `${name} is not defined`,
    };
    let other: RuleAnswer;
    for (const rule of rules) other ??= await rule({ ...input, failure, line, column: undefined });
    if (other && !('choices' in other))
      fix = { ...fix, rootCause: `${fix.rootCause} ${other.rootCause}`, edits: [...fix.edits, ...other.edits] };
  }
  return fix;
}

async function silentNames(input: RuleInput): Promise<SyntaxNode[]> {
  const found = await findUndefinedName(input);
  // A star import may bring any name.
  if (!found || (found.code.isPython && found.code.file.imports.some(({ local }) => local === '*'))) return [];
  const { code } = found;
  const silent = code.occurrences
    .filter((use) => use.name !== found.name && isUnbound(use))
    .map((use) => nodeAt(code, use))
    .filter((node) => isAssigned(node) || isSwallowed(node))
    .filter(({ text }) => !code.language.builtIns.some(({ name }) => name === text));
  const names = [...new Set(silent.map(({ text }) => text))].slice(0, mostNames);
  return names.flatMap((name) => {
    const uses = silent.filter(({ text }) => text === name);
    return uses.find(isAssigned) ?? uses.slice(0, 1);
  });
}

function isSwallowed(node: SyntaxNode): boolean {
  const attempt = ancestorOf(node, ['try_statement']);
  if (!attempt || !holds(field(attempt, 'body'), node)) return false;
  const handlers = childrenOf(attempt).filter((part) => isKind(part, 'catch'));
  // Code that names the error probes for the name on purpose.
  return (
    handlers.some(({ text }) => /^catch|^except\s*:|^except[^:]*\b(?:Base)?Exception\b/.test(text)) &&
    !handlers.some(({ text }) => /\b(?:Name|Reference)Error\b/.test(text))
  );
}
