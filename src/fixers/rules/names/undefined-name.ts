import { holdsLine, spanOf } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { statementOf } from '../code/syntax';
import { nodeAt, type Code } from '../code/trees';
import { readMessage, type RuleInput } from '../rule';
import { isUnbound, type Occurrence } from '../scopes/scopes';

const messages = [
  /^(?:global )?name '(?<name>[^']+)' is not defined/,
  /^(?:cannot access )?local variable '(?<local>[^']+)' (?:where it is not|referenced before)/,
  /^(?<name>[\p{L}\p{N}_$]+) is not defined$/mu,
  /Cannot find name '(?<name>[^']+)'/,
  /No value exists in scope for the shorthand property '(?<name>[^']+)'/,
];

/** A variable that had no value where it was read. */
export interface UndefinedName {
  readonly name: string;
  readonly code: Code;
  /** Python took it for a local variable, since the function assigns it. */
  readonly isLocal: boolean;
  readonly failing: Occurrence;
  readonly node: SyntaxNode;
  /** Its every appearance in the file. */
  readonly all: readonly Occurrence[];
  /** The appearances that no binding stands behind. */
  readonly unbound: readonly Occurrence[];
}

export async function findUndefinedName({ failure, flow, file, line }: RuleInput): Promise<UndefinedName | undefined> {
  const { local, name = local } = readMessage(failure, messages);
  const code = name === undefined ? undefined : await flow.trees.of(file);
  if (name === undefined || !code) return undefined;
  const all = code.occurrences.filter((occurrence) => occurrence.name === name);
  const unbound = all.filter(isUnbound);
  const uses = local === undefined ? unbound : all.filter(({ binding }) => !binding);
  // A statement that spans lines may be reported at any of them.
  const failing =
    uses.find((use) => use.line === line) ??
    uses.find((use) => holdsLine(spanOf(statementOf(nodeAt(code, use))), line));
  return failing && { name, code, isLocal: local !== undefined, failing, node: nodeAt(code, failing), all, unbound };
}
