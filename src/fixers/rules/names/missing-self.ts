import { descendantsOf, field } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { callOf, callTaking, fits, readSignature } from '../code/calls';
import { readLookup } from '../code/lookups';
import { replaceNode } from '../code/node-edits';
import {
  classOfMethod,
  decoratorsOf,
  definedName,
  hasKeyword,
  holds,
  mayDiscard,
  methodAround,
  statementOf,
  takesSelf,
} from '../code/syntax';
import { codeOf, nodeAt, occurrenceOf } from '../code/trees';
import { membersOfClass, type Member } from '../flow/classes';
import { missesOf } from '../members/find-miss';
import { candidatesFor } from '../members/candidates';
import { hasName } from '../members/members';
import { shapeOfClass } from '../members/shapes';
import { isImportable } from '../project-names';
import type { FileEdit, Rule, RuleInput } from '../rule';
import { runnerOf } from '../scopes/scopes';
import { inPlaces } from '../wording';
import { findUndefinedName, type UndefinedName } from './undefined-name';
import { isLostAssignment } from './unread-names';

/** A method uses a member of its class as a bare name. */
export const missingSelf: Rule = async (input) => {
  const found = await findUndefinedName(input);
  const first = found && (await qualified(input, found.node));
  if (!found || !first || (await isImportMeant(input, found))) return undefined;
  const { name, code, all, unbound, failing } = found;
  const home = runnerOf(failing.scope);
  // An assignment that nothing reads was meant for the member too.
  const lost = all.filter((use) => isLostAssignment(code, use));
  const local = found.isLocal ? all.filter(({ scope }) => runnerOf(scope) === home) : [];
  // With an assignment before it, the name is a local variable that some path leaves unset.
  if (local.some(({ binding }) => binding && (binding.kind !== 'variable' || binding.readyAt <= failing.start)))
    return undefined;
  const edits: FileEdit[] = [];
  for (const use of new Set([...unbound, ...local, ...lost])) {
    const node = nodeAt(code, use);
    const text = await qualified(input, node);
    if (text) edits.push(replaceNode(node, use.shorthand ? `${name}: ${text}` : text));
  }
  edits.push(...(await lostAssignments(input, found)));
  return {
    rootCause: `\`${name}\` belongs to the class, so it must be written \`${first}\`${inPlaces(edits.length)}.`,
    edits,
  };
};

/** The Python class's other variables that are set, never read, and named exactly like an attribute. */
async function lostAssignments(input: RuleInput, { code, node, name }: UndefinedName): Promise<FileEdit[]> {
  const method = methodAround(node);
  const edits: FileEdit[] = [];
  for (const assignment of descendantsOf(method && classOfMethod(method), 'assignment')) {
    const target = field(assignment, 'left');
    if (target?.type !== 'identifier' || target.text === name || (!holds(method, target) && mayDiscard(assignment)))
      continue;
    const attribute = `self.${target.text}`;
    if (isLostAssignment(code, occurrenceOf(target)) && (await qualified(input, target)) === attribute)
      edits.push(replaceNode(target, attribute));
  }
  return edits;
}

/** How a bare name is written as a member, when its class has one that fits. */
async function qualified({ flow }: RuleInput, node: SyntaxNode): Promise<string | undefined> {
  const method = methodAround(node);
  const owner = method && classOfMethod(method);
  if (!method || !owner) return undefined;
  const { isPython } = codeOf(node);
  const spellings = ['', '#', '_'].map((prefix) => prefix + node.text);
  const shape = await shapeOfClass(flow, owner);
  const name = spellings.find((spelling) => hasName(shape, spelling));
  const members = (await membersOfClass(flow, owner)).filter((member) => member.name === name);
  if (name === undefined || (members.length > 0 && !members.some((member) => isUsable(member, node, method))))
    return undefined;
  const isStatic = hasKeyword(method, 'static') || decoratorsOf(method).includes('staticmethod');
  const isOfClass = members.some((member) => (isPython ? member.kind !== 'assigned' : member.isStatic));
  if (isStatic || (!isPython && isOfClass)) return isOfClass ? `${definedName(owner)}.${name}` : undefined;
  const self = isPython ? readSignature(method).parameters[0]?.name : 'this';
  return /^(?:self|cls|this)$/.test(self ?? '') ? `${self}.${name}` : undefined;
}

function isUsable({ kind, value, nameNode }: Member, node: SyntaxNode, method: SyntaxNode): boolean {
  const call = callOf(node);
  if (kind === 'property') return value?.id !== method.id;
  if (kind === 'method' && value) {
    const skipped = Number(takesSelf(value));
    const isHandedOn = (callTaking(node) !== undefined || node.parent?.type === 'pair') && value.id !== method.id;
    return call ? fits(readSignature(value, skipped), call) : isHandedOn && codeOf(node).isPython;
  }
  // `self.size = size` lacks a parameter, and `self.size` would not fix that.
  const isSetLater = kind === 'assigned' && holds(method, nameNode) && statementOf(nameNode).endIndex > node.startIndex;
  const target = field(node.parent, 'left');
  return !isSetLater && !(target && target.id !== node.id && readLookup(target)?.name === nameNode.text);
}

/** `time.sleep()` in a class that has a `time` lacks an import, and so does a method that wraps its namesake. */
async function isImportMeant({ codebase, file }: RuleInput, { name, node, code }: UndefinedName): Promise<boolean> {
  const next = node.parent ? readLookup(node.parent)?.name : undefined;
  const module = code.language.membersOfModule(name);
  if (module?.some((member) => member.name === next && next !== 'toString')) return true;
  const method = methodAround(node);
  if (!method || definedName(method) !== name) return false;
  return code.language.isWellKnown(name) || isImportable(codebase, file, name);
}

/** `__init__` sets a local variable where the class goes on to read an attribute. */
export const unstoredAttribute: Rule = async (input) => {
  if (input.failure.type !== 'AttributeError') return undefined;
  const [miss] = await missesOf(input);
  const holder = miss && (await candidatesFor(input, miss)).holders.find((value) => value.kind === 'instance');
  if (!miss || !holder) return undefined;
  const { name } = miss.lookup;
  const members = await membersOfClass(input.flow, holder.node);
  const initializer = members.find((member) => member.name === '__init__')?.value;
  if (!initializer || members.some((member) => member.name === name)) return undefined;
  const code = codeOf(initializer);
  const inside = code.occurrences.filter((use) => use.name === name && holds(initializer, nodeAt(code, use)));
  const isSet = descendantsOf(initializer, 'assignment').some(
    (node) => field(node, 'left')?.text === name && field(node, 'right')?.text !== name,
  );
  if (!isSet || inside.some(({ binding }) => binding && binding.kind !== 'variable')) return undefined;
  return {
    rootCause: `\`__init__\` sets \`${name}\` as a local variable, so the object never gets it: it must be \`self.${name}\`.`,
    edits: inside.map((use) => replaceNode(nodeAt(code, use), `self.${name}`)),
  };
};
