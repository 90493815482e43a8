import type { SourceFile } from '../../../context/code/codebase';
import { descendantsOf } from '../../../languages/nodes';
import { callsNamed, fits, readSignature } from '../code/calls';
import { classOfMethod, definedName, functionAround, functionTypes, lastName } from '../code/syntax';
import type { Trees } from '../code/trees';
import type { Candidate } from '../spelling/closest';
import { nearNames, type NearName } from './likeness';

interface Sought {
  readonly file: SourceFile;
  readonly home: SourceFile | undefined;
  readonly name: string;
}

/** The exports that an imported name may stand for, given the arguments with which the file calls it. */
export async function nearExports(
  trees: Trees,
  { file, home, name }: Sought,
  members: readonly Candidate[],
): Promise<NearName[]> {
  const [user, module] = [await trees.of(file), home && (await trees.of(home))];
  const calls = user ? callsNamed(user, name) : [];
  if (!module || calls.length === 0) return nearNames(file, name, members);
  const functions = descendantsOf(module.root, ...functionTypes).filter(
    (node) =>
      node.isNamed && !functionAround(node) && !classOfMethod(node) && node.parent?.type !== 'decorated_definition',
  );
  const signatures = new Map(functions.map((node) => [definedName(node), readSignature(node)]));
  const weighed = members.map((member) => {
    const signature = signatures.get(member.name);
    if (!signature) return member;
    const parameters = signature.parameters.map((parameter) => parameter.name);
    return { ...member, parameters, fits: calls.every((call) => fits(signature, call)) };
  });
  return nearNames(file, name, weighed, calls[0]?.positional.map(lastName));
}
