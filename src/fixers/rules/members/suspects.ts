import { callTypes } from '../../../languages';
import { descendantsOf, field, spanOf } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { readCall } from '../code/calls';
import { lookupTypes, readLookup } from '../code/lookups';
import { nodesAtLine } from '../code/syntax';
import type { Value } from '../flow/values';
import { flowAtCrash, oncePerFailure, readMessage, type RuleInput } from '../rule';

const messages = [
  /^Cannot (?:read|set) propert(?:y|ies) of undefined \((?:read|sett)ing '(?<read>[^']+)'\)/,
  /^'NoneType' object has no attribute '(?<read>[^']+)'/,
  /\[(?<computed>[^\]]+)\] is not a function/,
  /(?<called>[\p{L}\p{N}_$#]+)\)? is not a (?:function(?! or)|constructor)/u,
  /\.(?<taken>[\p{L}\p{N}_$]+)(?: is not iterable|' as it is undefined)/u,
];
const spoiltValue =
  /\bundefined\b|\bNaN\b|\bPromise\b|is not (?:async )?iterable|\bNone(?:Type)?\b|\bcoroutine\b|_GatheringFuture|with future|Invalid time value/;
const mostSuspects = 25;

export interface Suspect {
  readonly node: SyntaxNode;
  readonly values: readonly Value[];
  /** The message points at this very expression. */
  readonly isNamed: boolean;
}

/** The expressions at the crash that may have been `undefined`, `None` or a promise, with where their values come from. */
export const suspectsOf = oncePerFailure(findSuspects);

async function findSuspects(input: RuleInput): Promise<Suspect[]> {
  const { failure, flow, file, line } = input;
  const { read, called, taken, computed } = readMessage(failure, messages);
  const code =
    (read ?? called ?? computed ?? spoiltValue.test(failure.message)) ? await flow.trees.of(file) : undefined;
  if (!code) return [];
  // A call that is given the failing function, or that runs it in place, is not what failed.
  const isAround = (node: SyntaxNode): boolean =>
    descendantsOf(node, 'statement_block').some((block) => spanOf(block).start < line && line < spanOf(block).end);
  const here = (...types: string[]): SyntaxNode[] =>
    nodesAtLine(code, line, ...types).filter((node) => !isAround(node));
  const named = [
    ...here(...lookupTypes).flatMap((node) => {
      const lookup = readLookup(node);
      if (lookup && lookup.name === taken) return [node];
      if (lookup) return lookup.name === read && lookup.form !== 'pattern' ? [lookup.receiver] : [];
      if (computed !== undefined) return field(node, 'index')?.text === computed ? [node] : [];
      return read !== undefined && node.type === 'subscript_expression' ? (field(node, 'object') ?? []) : [];
    }),
    ...here(...callTypes)
      .map(readCall)
      .flatMap(({ name, callee }) => ((readLookup(callee)?.name ?? name) === called ? [callee] : [])),
  ];
  const isNamed = named.length > 0;
  const nodes = isNamed ? named : here('identifier', 'shorthand_property_identifier', ...lookupTypes);
  const atCrash = await flowAtCrash(input);
  const suspects: Suspect[] = [];
  for (const node of nodes.slice(0, mostSuspects))
    suspects.push({ node, isNamed, values: await atCrash.valuesOf(node) });
  return suspects;
}
