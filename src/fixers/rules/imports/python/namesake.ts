import { isPython, readMessage, type Replacement, type Rule, type RuleAnswer, type RuleInput } from '../../rule';
import type { Occurrence } from '../../scopes/scopes';
import { insert, replace } from '../answers';
import { boundUses, chainAfter, hasNamesake } from '../uses';
import { isClassMember, standardNames } from './known-imports';
import { provides } from './project-modules';
import { statementsOf } from './statements';
import { addImport, importText, moveOut } from './writing';

const messages = [
  /^(?<found>'module' object is not callable)/,
  /^(?<found>module|type object|'[\w]+' object) .*has no attribute '/,
];

/** A module taken for the class or function of the same name in it, as `datetime` often is, or the reverse. */
export const moduleForNamesake: Rule = async (input) => {
  const { failure, codebase, file, line } = input;
  if (!isPython(file) || !readMessage(failure, messages).found) return undefined;
  const memberOf = (use: Occurrence): string => chainAfter(file, use)[0] ?? '';
  for (const statement of await statementsOf(file)) {
    for (const item of statement.names.filter(({ name, local }) => name === local)) {
      const { name } = item;
      const uses = await boundUses(file, statement, name);
      if (!uses.some((use) => use.line === line)) continue;
      const [own] = await codebase.resolve(file, name);
      const standard = own === undefined ? standardNames(name) : undefined;
      if (
        !statement.from &&
        (own === undefined ? standard?.has(name) : own !== file.path && (await provides(codebase, own, [name])))
      ) {
        const inner = uses.filter((use) => use.role === 'call' || isClassMember(name, memberOf(use)));
        if (!inner.some((use) => use.line === line)) continue;
        const replacements =
          inner.length === uses.length
            ? moveOut(file, statement, [item], [importText({ module: name, name })])
            : inner.map(({ start }) => insert(start, `${name}.`));
        const rootCause = `\`import ${name}\` gives the module, but the code means \`${name}.${name}\` in it.`;
        return { rootCause, edits: [{ file, replacements }] };
      }
      const isOuter = (use: Occurrence): boolean =>
        standard?.has(memberOf(use)) === true && !isClassMember(name, memberOf(use));
      const outer = statement.from?.text === name ? uses.filter(isOuter) : [];
      if (outer.some((use) => use.line === line && failure.message.includes(`'${memberOf(use)}'`)))
        return importMembers(input, name, outer, new Set(outer.map(memberOf)));
    }
  }
  return undefined;
};

/** Imports the module's `members` by name, and drops `name.` from their `uses`. */
async function importMembers(
  { file }: RuleInput,
  name: string,
  uses: readonly Occurrence[],
  members: ReadonlySet<string>,
): Promise<RuleAnswer> {
  const replacements: Replacement[] = uses.map(({ start, end }) => replace({ start, end: end + 1 }, ''));
  for (const member of members) {
    if (file.imports.some(({ local }) => local === member)) continue;
    if (await hasNamesake(file, member)) return undefined;
    replacements.push(await addImport(file, { module: name, name: member }, uses[0]?.start ?? 0));
  }
  const rootCause = `\`from ${name} import ${name}\` does not give the module, so its other names must be imported too.`;
  return { rootCause, edits: [{ file, replacements }] };
}
