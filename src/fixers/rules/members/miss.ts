import type { RecordedValue } from '../../../failures/recording';
import type { Lookup } from '../code/lookups';
import type { Value } from '../flow/values';

/** A lookup that found nothing, and what is known of the value that it was made on. */
export interface Miss {
  readonly lookup: Lookup;
  /** As the code shows it, for the call that failed. */
  readonly holders: readonly Value[];
  readonly recorded?: RecordedValue;
  /** The type or module, where the message names it. */
  readonly owner?: string;
  /** The mappings in which a wrapper, such as `__getattr__`, looks the name up. */
  readonly stores?: readonly { readonly holders: readonly Value[]; readonly recorded?: RecordedValue }[];
  /** The name is a text that reaches the lookup through a variable, so it may be data and not code. */
  readonly isIndirect?: boolean;
}
