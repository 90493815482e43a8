import type { SourceFile } from '../../context/code/codebase';
import { descendantsOf, field, holdsLine, spanOf } from '../../context/code/nodes';
import type { Import } from '../../context/code/language';
import { withSyntaxTree } from '../../system/syntax';
import { isWellKnownPythonName } from './known/python';
import { moduleMembers } from './members/modules';
import { correctDefinition, definitionsNamed, describeCorrection } from './project-names';
import { isPython, readMessage, suggestedName, type Replacement, type Rule } from './rule';
import { occurrencesOf, rename } from './scopes/occurrences';
import { scopeOf } from './scopes/scopes';
import { closestName } from './spelling/closest';

const messages = [
  /^cannot import name '(?<name>[^']+)' from '/,
  /does not provide an export named '(?<name>[^']+)'/,
  /Named export '(?<name>[^']+)' not found/,
  /has no exported member (?:named )?'(?<name>[^']+)'/,
  // CommonJS, and ES modules as test runners compile them, fail only where the name is used.
  /^(?:\(0 ?, [\w$]+\.|[\w$]+\.)?(?<used>[\p{L}\p{N}_$]+)\)? is not a (?:function|constructor)/u,
];

/** An imported name that is a slip for one that its module offers. */
export const misspeltImport: Rule = async ({ failure, codebase, file, line }) => {
  const { name, used } = readMessage(failure, messages);
  if (name === undefined && used === undefined) return undefined;
  const occurrences = await occurrencesOf(file);
  const isUsedHere = (local?: string): boolean =>
    occurrences.some((other) => other.name === local && other.line === line);
  const item = file.imports.find(({ imported, local, ...span }) =>
    name === undefined
      ? (local === used || imported === used) && isUsedHere(local)
      : imported === name && holdsLine(span, line),
  );
  const written = item?.imported;
  if (!item || written === undefined || written === 'default') return undefined;

  const members = await moduleMembers(codebase, file, item.module);
  const suggested = suggestedName(failure);
  const candidates = [...(members?.names ?? []), ...(suggested === undefined ? [] : [{ name: suggested }])];
  const match = closestName({ name: written, role: 'type', source: file.text }, candidates);
  if (!match) return undefined;
  const meant = match.candidate.name;
  const isClear = match.kind === 'typo' || match.kind === 'style';
  if (!isClear && ((!members?.complete && meant !== suggested) || (isPython(file) && isWellKnownPythonName(written))))
    return undefined;
  // Defined somewhere: it is imported from the wrong module, or is not exported.
  if ((await definitionsNamed(codebase, file, written)).some((found) => found.file.path !== file.path))
    return undefined;
  if (match.kind === 'reversed')
    return match.candidate.builtIn ? undefined : correctDefinition(codebase, file, meant, written);
  // Importing both says that the author took them for two things.
  if (file.imports.some((other) => other.imported === meant && other.module === item.module)) return undefined;

  const replacements = await correctSpecifier(file, item, meant);
  const bound = occurrences.find((other) => other.name === written && other.binding && holdsLine(item, other.line));
  if (item.local === written && bound) {
    const home = scopeOf(written, bound.scope);
    const uses = occurrences.filter(
      (other) => other.name === written && other !== bound && scopeOf(written, other.scope) === home,
    );
    if ([bound, ...uses].some(({ scope }) => scopeOf(meant, scope))) return undefined;
    replacements.push(...rename(file, uses, meant));
  }
  const count = new Set(replacements.map(({ start }) => start)).size;
  return {
    rootCause: `\`${item.module}\` has no \`${written}\` to import. ${describeCorrection(meant, count)}`,
    file,
    replacements,
  };
};

async function correctSpecifier(file: SourceFile, item: Import, meant: string): Promise<Replacement[]> {
  const types = ['identifier', 'property_identifier', 'shorthand_property_identifier_pattern'];
  const replacements = await withSyntaxTree(file.path, file.text, (root) =>
    descendantsOf(root, ...types)
      .filter((node) => node.text === item.imported && holdsLine(item, spanOf(node).start))
      .filter((node) => field(node.parent?.parent, 'module_name')?.id !== node.parent?.id)
      .map((node) => ({ start: node.startIndex, end: node.endIndex, text: meant })),
  );
  return replacements ?? [];
}
