import type { SyntaxNode } from '../../../languages/syntax';
import type { Lookup } from '../code/lookups';
import type { Trees } from '../code/trees';
import type { PlacedFrame } from '../places';
import type { Trail, Value } from './values';

/** What the parts of the flow analysis, and the rules, ask of the whole. */
export interface Tracer {
  readonly trees: Trees;
  /** Begins a question, with a budget of its own. */
  start(frames?: readonly PlacedFrame[]): Trail;
  valuesOf(node: SyntaxNode | undefined, trail?: Trail): Promise<Value[]>;
  /** The values on which a lookup is made. */
  holdersOf(lookup: Lookup, trail?: Trail): Promise<Value[]>;
}
