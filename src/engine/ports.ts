import type { Patch } from '../patch/patch';
import type { Model } from '../providers/model';
import type { findRisks } from '../verify/masking';
import type { EngineEvent } from './events';

export type Risk = Awaited<ReturnType<typeof findRisks>>[number];

/** What a host lends the engine. */
export interface Ports {
  /** Without one, only the built-in rules propose fixes. */
  readonly model?: Model | null;
  readonly emit?: (event: EngineEvent) => void;
  /** Asked before a patch that launches, connects or deletes is run. With nobody to ask, it is not run. */
  readonly approveRisks?: (risks: readonly Risk[], patch: Patch) => Promise<boolean>;
  /** Values to keep from the model besides those that the redactor finds, such as the provider's key. */
  readonly secrets?: readonly string[];
}
