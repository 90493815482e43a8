import type { SourceFile } from '../../context/code/codebase';
import { holdsLine } from '../../context/code/nodes';
import { wordPattern } from '../../context/files/search';
import { withSyntaxTree, type SyntaxNode } from '../../system/syntax';
import { readAccesses, type Access } from './members/accesses';
import { findMissingMember, namesMissingMember } from './members/missing-member';
import { correctDefinition, describeCorrection, filesMentioning } from './project-names';
import { suggestedName, type Rule, type RuleFix, type RuleInput } from './rule';
import { occurrencesIn } from './scopes/occurrences';
import { scopeOf, type Occurrence } from './scopes/scopes';
import { closestName, type Candidate } from './spelling/closest';

/** A missing attribute, method or property that is a slip for one that its object has. */
export const misspeltMember: Rule = async (input) => {
  if (!namesMissingMember(input)) return undefined;
  const { path, text } = input.file;
  return withSyntaxTree(path, text, (root, grammar) => mend(input, root, occurrencesIn(root, grammar)));
};

async function mend(
  input: RuleInput,
  root: SyntaxNode,
  occurrences: readonly Occurrence[],
): Promise<RuleFix | undefined> {
  const { failure, codebase, file } = input;
  const missing = await findMissingMember(input, { codebase, file, occurrences }, root);
  if (!missing) return undefined;
  const { access, members, owner } = missing;
  const name = access.name.text;
  const variables = new Map(occurrences.map((occurrence) => [occurrence.start, occurrence]));
  const receiver = receiverKey(access, file, variables);
  const siblings = readAccesses(root, () => true).filter(
    (other) => other.receiver?.text === access.receiver?.text && receiverKey(other, file, variables) === receiver,
  );
  const suggested = suggestedName(failure);
  const isInside = /^(?:self|cls|this)$/.test(access.receiver?.text ?? '');
  const candidates: Candidate[] = [
    ...members.names,
    ...(suggested === undefined ? [] : [{ name: suggested }]),
    // What the code uses on the same object elsewhere is there too.
    ...siblings
      .filter((other) => other.isAssigned || (!members.complete && other.name.text !== name))
      .map((other) => ({ name: other.name.text })),
  ].filter((candidate) => isInside || candidate.name.startsWith('_') === name.startsWith('_'));
  const match = closestName({ name, role: access.role, source: file.text }, candidates);
  if (!match) return undefined;
  const meant = match.candidate.name;
  // With members unseen, only a clear misspelling will do: `save` may be missing for other reasons than `saves`.
  const isClear =
    match.kind === 'typo' || match.kind === 'style' || (match.candidate.builtIn && match.kind === 'plural');
  if (!members.complete && !isClear && meant !== suggested) return undefined;
  if (match.kind === 'reversed')
    return match.candidate.builtIn ? undefined : correctDefinition(codebase, file, meant, name);
  // When the project defines the name, the fault is more likely the object, or a missing export.
  if (access.receiver && (await filesMentioning(codebase, file, name)).some((other) => defines(other, name)))
    return undefined;

  const isCertain = match.kind === 'typo';
  const onLine = readAccesses(root, (text, line) => text === name && line === access.line);
  if (!isCertain && onLine.some((other) => other.receiver?.text !== access.receiver?.text)) return undefined;
  const same = [access, ...onLine, ...siblings.filter((other) => other.name.text === name)];
  const starts = new Set(same.map((other) => other.name.startIndex));
  const replacements = [...starts].map((start) => ({ start, end: start + name.length, text: meant }));
  const subject = owner ?? access.receiver?.text ?? '';
  const lack = /^[\w$.]{1,60}$/.test(subject) ? `\`${subject}\` has no \`${name}\`.` : `There is no \`${name}\` here.`;
  return { rootCause: `${lack} ${describeCorrection(meant, replacements.length)}`, file, replacements };
}

/** Equal for two receivers of the same text when they are the same object: the same variable, or `self` in one class. */
function receiverKey(
  { receiver, line }: Access,
  file: SourceFile,
  variables: ReadonlyMap<number, Occurrence>,
): unknown {
  if (/^(?:self|cls|this)\b/.test(receiver?.text ?? '')) {
    return file.definitions.findLast((item) => item.kind === 'class' && holdsLine(item, line));
  }
  const variable = receiver && variables.get(receiver.startIndex);
  return variable && scopeOf(variable.name, variable.scope);
}

function defines({ definitions, text }: SourceFile, name: string): boolean {
  const isAssigned = new RegExp(`\\.${wordPattern(name).source}[ \\t]*=(?!=)`, 'u').test(text);
  return (
    isAssigned ||
    definitions.some(({ names, kind, parent }) => names.includes(name) && (kind !== 'variable' || parent !== undefined))
  );
}
