import type { SyntaxNode } from '../../../system/syntax';
import { standardTypeMembers } from '../known/python';
import { definitionsNamed } from '../project-names';
import { isPython, readMessage, type RuleInput } from '../rule';
import { readAccesses, readKeys, type Access } from './accesses';
import { classMembers } from './classes';
import { unknownMembers, type Members } from './members';
import { moduleMembers } from './modules';
import { likelyMembers, membersOfValue, type Receivers } from './script-receiver';

/** The access that failed, and what its receiver does have. */
export interface MissingMember {
  readonly access: Access;
  readonly members: Members;
  /** The receiver's type or module, where the message names it. */
  readonly owner?: string;
}

const messages = [
  /^(?:type object '(?<type>[\w.]+)'|'(?<instance>[\w.]+)' object|module '(?<module>[\w.]+)') has no attribute '(?<name>[^']+)'/,
  /Property '(?<name>[^']+)' does not exist on type '(?<type>[^']+)'/,
  /Object literal may only specify known properties, (?:but|and) '(?<key>[^']+)' does not exist in type '(?<type>[^']+)'/,
  /\.(?<name>[\p{L}\p{N}_$]+)\)? is not (?:a function|a constructor|iterable)/u,
  /^Cannot read properties of undefined \(reading '(?<next>[^']+)'\)/,
];
// A chain of calls may be reported at any of its lines.
const chainLines = 6;

export function namesMissingMember({ failure }: RuleInput): boolean {
  return Object.keys(readMessage(failure, messages)).length > 0;
}

export async function findMissingMember(
  input: RuleInput,
  known: Receivers,
  root: SyntaxNode,
): Promise<MissingMember | undefined> {
  const { failure, codebase, file, line } = input;
  const { name, key, next, module, instance, type = instance } = readMessage(failure, messages);
  const near = readAccesses(root, (text, at) => Math.abs(at - line) <= chainLines && (name ?? text) === text)
    .filter((access) => next === undefined || access.next === next)
    .sort((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line));
  const [access] = key === undefined ? near : readKeys(root, key, line);
  if (!access || type === 'NoneType') return undefined;
  if (module !== undefined) {
    return { access, owner: module, members: (await moduleMembers(codebase, file, module)) ?? unknownMembers };
  }
  const declared = type === undefined ? undefined : await membersOfType(input, type);
  if (declared || isPython(file)) return { access, owner: type, members: declared ?? unknownMembers };
  const members = await membersOfValue(known, access.receiver);
  // A property is often undefined for lack of data, so only an object whose every key is known can show a typo.
  if (next !== undefined) return members.complete ? { access, members } : undefined;
  const isGuess = members.names.length === 0 && type === undefined;
  return { access, owner: type, members: isGuess ? await likelyMembers(known) : members };
}

async function membersOfType({ codebase, file }: RuleInput, type: string): Promise<Members | undefined> {
  if (!/^[\w.]+$/.test(type)) return undefined;
  const inFile = file.definitions.filter(({ kind, names }) => kind === 'class' && names.includes(type));
  const imported = await codebase.find(file, type);
  const near = imported ? [imported] : inFile.map((definition) => ({ file, definition }));
  const standard = isPython(file) && near.length === 0 ? standardTypeMembers(type) : undefined;
  const isBuiltIn = standard && (/^[a-z]/.test(type) || type.includes('.'));
  const [found, another] = near.length > 0 || isBuiltIn ? near : await definitionsNamed(codebase, file, type);
  if (found?.definition.kind === 'class' && !another) return classMembers(codebase, found);
  // A library's class may share a standard one's name.
  return standard && !found ? { names: standard, complete: isBuiltIn ?? false } : undefined;
}
