import type { Failure, RuntimeValue } from '../../failures/failure';
import type { LibraryUse } from '../libraries/library-calls';

/** For each project path, the lines that ran. */
export type ExecutedLines = ReadonlyMap<string, ReadonlySet<number>>;

/** What one test executed. A program with no test runner counts as one test. */
export interface TestRun {
  /** Empty where the runner gives none. */
  readonly name: string;
  readonly failed: boolean;
  readonly lines: ExecutedLines;
  /** In Python, the lines at which an exception arose, even one that was caught. */
  readonly raised?: ExecutedLines;
  /** For a failing Python test, its files and lines in the order in which they first ran. */
  readonly order?: readonly (readonly [string, number])[];
  /** Not run by the failing command. If it fails, it may do so for a reason of its own. */
  readonly isFromSuite?: boolean;
}

export interface Spectrum {
  readonly tests: readonly TestRun[];
  /** What the failing command ran outside any test, such as the top level of its modules. */
  readonly loading: ExecutedLines;
}

/** What is known of the fault's place beyond the failure's own text. Any part may be missing. */
export interface Suspects {
  readonly spectrum?: Spectrum;
  /** For each project path, lines that changed lately, each with a weight from 0 (long ago) to 1 (not committed). */
  readonly changes?: ReadonlyMap<string, ReadonlyMap<number, number>>;
  readonly libraryCalls?: readonly LibraryUse[];
  /** All that the same run reported, the failure itself included. */
  readonly failures?: readonly Failure[];
  /** At an exception that was logged beside the failure. Already redacted. */
  readonly values?: readonly RuntimeValue[];
  /** What the likeliest functions were given and returned in the failing test, latest first. Already redacted. */
  readonly calls?: readonly RuntimeValue[];
  /** The user's own words for the fault. */
  readonly description?: string;
}
