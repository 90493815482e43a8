import type { KnownName } from '../spelling/closest';
import type { Habits } from './habits';

/** What the rules know of a language and of its standard library. */
export interface KnownLanguage {
  readonly title: string;
  /** The names that need no import. */
  readonly builtIns: readonly KnownName[];
  /** Other languages' names for the members of each type, and for what is built in. */
  readonly habits: Readonly<Record<string, Habits>>;
  readonly nameHabits: Habits;
  /** A name that exists somewhere, such as a module or a usual import, so that its absence is no typo. */
  isWellKnown(name: string): boolean;
  /** These three give undefined for what is not standard. */
  membersOfModule(module: string): KnownName[] | undefined;
  /** By a dotted name, which ends in `()` for an object of that class. */
  membersOfLibrary(dotted: string): KnownName[] | undefined;
  /** By a kind of value, such as `text`. */
  membersOfKind(kind: string): KnownName[] | undefined;
}
