import { field } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { callsNamed, readSignature, unfilled, type CallSite, type Signature } from '../code/calls';
import { lookupsNamed } from '../code/lookups';
import { replaceNode } from '../code/node-edits';
import { definedName, lastName, lettersOf } from '../code/syntax';
import { codeOf } from '../code/trees';
import { gather, ofKind } from '../flow/values';
import { standardKeywords } from '../known/keywords';
import { withNearbyMisspellings } from '../members/nearby-misspellings';
import { correctDefinition } from '../project-names';
import { readMessage, suggestedName, type FileEdit, type Rule, type RuleInput } from '../rule';
import { asRenamed, type KnownName } from '../spelling/closest';
import { addedWords, merelyExtends } from '../spelling/renaming';
import { nameSet, namesUnder } from '../spelling/vocabulary';
import { meantName, nearNames } from '../spelling/meant-name';
import { describeMatch, offerNames } from '../wording';
import { callsOfSame, callsOnStack, definitionOf, resolveCall } from './failed-call';

const messages = [
  /^(?<callee>[\w.<>]+)\(\) got an unexpected keyword argument '(?<name>\w+)'/,
  /^'(?<name>\w+)' is an invalid keyword argument for (?<callee>\w+)/,
  /^this function got an unexpected keyword argument '(?<name>\w+)'/,
];

/** A count of these is a limit already, so `max_` adds nothing. `max_size` is not `size`. */
const limitWords = nameSet('retries attempts tries redirects workers');

const countPrefix = /^(?:n|num|number_of)_(?=\w+s$)/;

interface Keyword extends KnownName {
  readonly isRequired?: boolean;
  readonly fallback?: SyntaxNode;
}

/** A keyword argument that stands for a parameter of another name. */
export const keywordName: Rule = async (input) => {
  const { name, callee = '' } = readMessage(input.failure, messages);
  const call = name === undefined ? undefined : (await callsOnStack(input)).find(({ keywords }) => keywords.has(name));
  if (name === undefined || !call) return undefined;
  const { options, calls } = await parametersFor(input, call, callee);
  const suggested = suggestedName(input.failure);
  if (suggested !== undefined && options.length === 0) options.push({ name: suggested });
  const renamedTo = (meant: string): FileEdit[] =>
    calls.flatMap(({ keywords }) => {
      const node = keywords.has(meant) ? undefined : field(keywords.get(name), 'name');
      return node ? [replaceNode(node, meant)] : [];
    });
  const { file } = codeOf(call.node);
  const use = { name, role: 'value', source: file, context: [call.name] } as const;
  const open = options.filter(({ onlyRival }) => !onlyRival);
  const [required, another] = open.filter(({ isRequired }) => isRequired);
  const renamed = await renamedParameter(input, call, name, open);
  const match = meantName(use, options) ?? (renamed && asRenamed(renamed));
  const lack = `\`${call.name}\` has no parameter \`${name}\``;
  if (match) {
    const meant = match.candidate.name;
    const atSource = match.kind === 'reversed' ? await correctDefinition(input.codebase, file, meant, name) : undefined;
    const edits = [
      ...renamedTo(meant),
      ...(await spreadKeys(input, calls, name)).map((key) => replaceNode(lettersOf(key), meant)),
    ];
    return (
      atSource ?? withNearbyMisspellings(input, { rootCause: `${lack}: ${describeMatch(match, edits.length)}`, edits })
    );
  }
  const near = [...new Set([...nearNames(use, open), ...(required && !another ? [required.name] : [])])];
  return offerNames(lack, name, near, renamedTo, 'Pass it as');
};

/** The open parameter that says the same as the keyword in other words. */
async function renamedParameter(
  input: RuleInput,
  call: CallSite,
  name: string,
  open: readonly Keyword[],
): Promise<Keyword | undefined> {
  const [required, another] = open.filter(({ isRequired }) => isRequired);
  // The one required parameter that is left, when the keyword or its value all but names it.
  const isLeftOver =
    required &&
    !another &&
    open.every((other) => other === required || !addedWords(name, other.name)) &&
    (merelyExtends(name, required.name, 'start') ||
      merelyExtends(required.name, name, 'start') ||
      lastName(field(call.keywords.get(name), 'value')) === required.name);
  const [longer, rival] = open.filter((other) => addedWords(name, other.name));
  const isLimit = limitWords.has(name) && !rival && longer?.name === `max_${name}`;
  // Where `coats` is a number already, `num_coats` says no more.
  const counted = open.find(
    (other) =>
      other.fallback?.type === 'integer' && other.name.replace(countPrefix, '') === name.replace(countPrefix, ''),
  );
  const given = counted ? await input.flow.valuesOf(field(call.keywords.get(name), 'value')) : [];
  const isCount = given.length > 0 && given.every(({ kind }) => kind === 'number');
  return isLeftOver ? required : isLimit ? longer : isCount ? counted : undefined;
}

/** The same keyword as a key of a dictionary that a call spreads, unless code also looks it up there. */
async function spreadKeys({ flow }: RuleInput, calls: readonly CallSite[], name: string): Promise<SyntaxNode[]> {
  const spread = calls.flatMap(({ spreadMappings }) => spreadMappings);
  const mappings = ofKind(await gather(spread, (node) => flow.valuesOf(node)), 'mapping');
  return mappings
    .flatMap(({ entries }) => entries.get(name)?.key ?? [])
    .filter((key) => lookupsNamed(codeOf(key), name).every(({ space }) => space !== 'key'));
}

/** The parameters that the call leaves open, and the calls of the same function. */
async function parametersFor(
  { flow }: RuleInput,
  call: CallSite,
  callee: string,
): Promise<{ options: Keyword[]; calls: CallSite[] }> {
  const code = codeOf(call.node);
  const values = await flow.valuesOf(call.callee);
  const [target] = await resolveCall(flow, call);
  const calls = target
    ? (await callsOfSame(flow, target)).map((reached) => reached.call)
    : callsNamed(code, call.name).filter((other) => other.callee.text === call.callee.text);
  const given = (name: string): Keyword => ({ name, onlyRival: call.keywords.has(name) });
  const [record] = ofKind(values, 'mapping');
  if (record) return { options: [...record.entries.keys()].map(given), calls };
  if (target && !target.signature.takesAnyKeyword) return { options: optionsOf(target.signature, call), calls };
  // `**options` passes the keyword on, to the function that the message names.
  const definition = ofKind(values, 'library').some(({ name }) => !name.startsWith('super'))
    ? undefined
    : await definitionOf(flow, code, callee);
  if (definition && call.callee.text.startsWith('super()') && definedName(definition) === call.name)
    return { options: optionsOf(readSignature(definition, 1), call), calls };
  const signature = definition && readSignature(definition);
  const standard = namesUnder(standardKeywords, call.name) ?? [];
  return { options: (signature?.parameters.map(({ name }) => name) ?? [...standard]).map(given), calls };
}

function optionsOf(signature: Signature, call: CallSite): Keyword[] {
  const open = unfilled(signature, call);
  return signature.parameters.map((item) => ({ ...item, onlyRival: !open.includes(item) }));
}
