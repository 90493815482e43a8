import { descendantsOf, field, holdsLine, spanOf } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { readCall } from '../code/calls';
import { readAccess } from '../code/lookups';
import { replaceNode } from '../code/node-edits';
import { isAssigned, lettersOf, plainText, statementOf } from '../code/syntax';
import { codeOf, type Code } from '../code/trees';
import { codesAround } from '../codes-around';
import { ofKind } from '../flow/values';
import { readMessage, type FileEdit, type Rule, type RuleInput } from '../rule';
import type { KnownName, CloseName, Written } from '../spelling/closest';
import { isPlainMisspelling, meantName, nearNames } from '../spelling/meant-name';
import { describeMatch, offerNames } from '../wording';
import { readIniFiles, type Sections } from './ini-files';
import { keysInCode } from './defined-names';

/** A text that names a section of a `ConfigParser`, or with `section` one of its options. */
interface ConfigName {
  readonly node: SyntaxNode;
  readonly name: string;
  readonly section?: string;
  readonly isWrite: boolean;
}

const messages = [/^No section: '(?<name>[^']+)'/, /^No option '(?<name>[^']+)' in section/, /^'(?<name>[^']+)'$/];
const takesNames = /^(?:get(?:int|float|boolean)?|has_(?:option|section)|items|options|set|add_section|remove_\w+)$/;

/** A section or option that `configparser` does not find, and that stands for one in the project's INI files. */
export const configOption: Rule = async (input) => {
  const { failure, flow, file, line } = input;
  const { name } = failure.text.includes('configparser') ? readMessage(failure, messages) : {};
  const code = name === undefined ? undefined : await flow.trees.of(file);
  if (name === undefined || !code) return undefined;
  const mentioning = [
    ...(await flow.trees.mentioning(code, name)),
    ...(await flow.trees.mentioning(code, 'configparser')),
  ];
  const codes = [...new Set([...mentioning, ...(await codesAround(input))])];
  const sections = await readIniFiles(flow, codes);
  const settings = sections.size > 0 ? await settingsIn(input, codes) : [];
  const named = settings.filter(
    (setting) => setting.name.toLowerCase() === name.toLowerCase() && !isThere(setting, sections),
  );
  const failed =
    named.find(({ node }) => codeOf(node) === code && holdsLine(spanOf(statementOf(node)), line)) ?? named[0];
  const isSetInCode = (setting: ConfigName): boolean =>
    settings.some((other) => other.isWrite && other.name === setting.name) ||
    codes.some(
      (other) =>
        other.file.text.includes('configparser') &&
        /read_dict|defaults|\] = \{/.test(other.file.text) &&
        keysInCode(other).includes(setting.name),
    );
  if (!failed || isSetInCode(failed)) return undefined;

  const problem =
    failed.section === undefined
      ? `There is no section \`${name}\``
      : `The section \`${failed.section}\` has no option \`${name}\``;
  const same = named.filter(({ section }) => section === failed.section);
  const rename = (meant: string): FileEdit[] => same.map(({ node }) => replaceNode(lettersOf(node), meant));
  const { use, candidates, match } = weigh(failed, sections);
  const isElsewhere = failed.section !== undefined && [...sections.values()].some((options) => options.has(name));
  if (!match || match.kind === 'reversed' || (isElsewhere && !isPlainMisspelling(match))) {
    return offerNames(problem, name, nearNames(use, candidates), rename);
  }

  const meant = match.candidate.name;
  const corrected = new Map(failed.section === undefined ? [[failed.name, meant]] : []);
  const others = settings.filter((other) => !same.includes(other) && !isSetInCode(other));
  const edits = [...rename(meant), ...otherMisspellings(others, sections, corrected)];
  return { rootCause: `${problem}: ${describeMatch(match, edits.length)}`, edits };
};

/** With a fallback, a misspelling in another name would never fail. `corrected` holds the new names of sections. */
function otherMisspellings(
  others: readonly ConfigName[],
  sections: Sections,
  corrected: Map<string, string>,
): FileEdit[] {
  const edits: FileEdit[] = [];
  for (const other of others.toSorted((a, b) => Number(a.section !== undefined) - Number(b.section !== undefined))) {
    const setting = { ...other, section: corrected.get(other.section ?? '') ?? other.section };
    const misspelling = isThere(setting, sections) ? undefined : weigh(setting, sections).match;
    if (!misspelling || !(isPlainMisspelling(misspelling) || misspelling.kind === 'capital')) continue;
    if (other.section === undefined) corrected.set(other.name, misspelling.candidate.name);
    edits.push(replaceNode(lettersOf(other.node), misspelling.candidate.name));
  }
  return edits;
}

function namesFor({ section }: ConfigName, sections: Sections): string[] {
  if (section === undefined) return [...sections.keys()];
  return sections.has(section) ? [...(sections.get(section) ?? []), ...(sections.get('DEFAULT') ?? [])] : [];
}

/** Options ignore letter case, and sections do not. */
function isThere(setting: ConfigName, sections: Sections): boolean {
  const fold = (name: string): string => (setting.section === undefined ? name : name.toLowerCase());
  return namesFor(setting, sections).some((name) => fold(name) === fold(setting.name));
}

function weigh(
  setting: ConfigName,
  sections: Sections,
): { use: Written; candidates: KnownName[]; match?: CloseName<KnownName> } {
  const use: Written = {
    name: setting.name,
    role: 'value',
    source: codeOf(setting.node).file,
    context: [setting.section ?? ''],
  };
  const candidates = namesFor(setting, sections).map((name) => ({ name }));
  return { use, candidates, match: meantName(use, candidates) };
}

async function settingsIn({ flow }: RuleInput, codes: readonly Code[]): Promise<ConfigName[]> {
  const textOf = async (node: SyntaxNode | undefined): Promise<SyntaxNode | undefined> => {
    const [value, another] = node?.type === 'identifier' || node?.type === 'string' ? await flow.valuesOf(node) : [];
    return !another && value?.kind === 'text' ? value.node : undefined;
  };
  const settings: ConfigName[] = [];
  for (const node of codes.flatMap(({ root }) => descendantsOf(root, 'call', 'subscript', 'comparison_operator'))) {
    const { receiver, names, isWrite } = namesAsked(node);
    const [first, second] = receiver ? [await textOf(names[0]), await textOf(names[1])] : [];
    const name = plainText(first);
    if (!first || name === undefined) continue;
    const holders = ofKind(await flow.valuesOf(receiver), 'library');
    const [holder, another] = new Set(
      holders.flatMap((value) => /ConfigParser\(\)(?:\[.*\])?$/.exec(value.name)?.[0] ?? []),
    );
    if (holder === undefined || another !== undefined) continue;
    const section = /\[(.*)\]/.exec(holder)?.[1];
    const option = section === undefined ? plainText(second) : undefined;
    settings.push({ node: first, name, section, isWrite: isWrite && option === undefined });
    if (second && option !== undefined) settings.push({ node: second, name: option, section: name, isWrite });
  }
  return settings;
}

/** The methods of a `ConfigParser` take a section and then an option. */
function namesAsked(node: SyntaxNode): { receiver?: SyntaxNode; names: readonly SyntaxNode[]; isWrite: boolean } {
  if (node.type !== 'call') {
    const { receiver, nameNode } = readAccess(node) ?? {};
    return { receiver, names: nameNode ? [nameNode] : [], isWrite: isAssigned(node) };
  }
  const { callee, name, positional } = readCall(node);
  return {
    receiver: takesNames.test(name) ? field(callee, 'object') : undefined,
    names: positional,
    isWrite: /^(?:set|add_section)$/.test(name),
  };
}
