import type { Failure, RuntimeValue } from '../failures';
import type { FixRequest, Proposal } from '../fixers/fixer';
import type { Step } from '../protocol/steps';
import type { IntroducedBy } from '../protocol/what-changed';
import type { Recipe } from '../system/recipe';
import type { Attachment } from './attachments';
import type { Budget } from './budget';
import type { Goal, RunSetup } from '../verify/goal';
import type { FailureOrigin } from '../verify/settle-goal';

export type { FailureOrigin, RunSetup };
export type Place = NonNullable<FixRequest['place']>;

export interface InvestigationRequest extends Goal {
  readonly failure: Failure;
  readonly origin?: FailureOrigin;
  /** Where relative paths in the failure start. The default is the recipe's folder. */
  readonly cwd?: string;
  /** The failure's line, where the host has settled it. */
  readonly place?: Place;
  readonly values?: readonly RuntimeValue[];
  /** The program's own variables, whose secrets must stay from the model even when nothing is run. */
  readonly env?: Readonly<Record<string, string | null>>;
  readonly revisions?: FixRequest['revisions'];
  readonly attachments?: readonly Attachment[];
  /** A patch to try before any fixer has a turn, such as the one on show when a test is asked for. */
  readonly proposal?: Proposal;
  /** Write a regression test even though there is a command to rerun. */
  readonly wantsTest?: boolean;
  /** How to start the project's tests when there is no recipe. Absent where nothing may run. */
  readonly testEnvironment?: Pick<Recipe, 'env' | 'interpreter'>;
  /** Whether to search the history for the change that broke the command. By default it is searched if that is quick. */
  readonly bisect?: boolean;
  /** What an earlier search found, which spares another. */
  readonly introducedBy?: IntroducedBy;
  readonly budget?: Partial<Budget>;
  /** The steps of an earlier investigation, to go on from. */
  readonly steps?: readonly Step[];
  /** After a verified fix, go on to the command's other failures. */
  readonly fixAll?: boolean;
}
