import type { Connection } from '../engine/api';
import type { ModelSettings } from '../connection/model-settings';

/** What the user chose when starting the server. No tool call can widen it. */
export interface McpHost {
  /** Where a call without `cwd` works. */
  readonly cwd: string;
  /** The user's models. A call may choose among them and set their effort, but never an address or a key. */
  connect(choice?: Pick<ModelSettings, 'expertModel' | 'expertEffort' | 'effort'>): Connection;
  readonly allowRisky?: boolean;
  /** The real things that runs may touch, in the spelling of `parseTarget`. */
  readonly allowed?: readonly string[];
  /** Kept out of every reply, besides what the redactor finds. */
  readonly secrets: readonly string[];
}
