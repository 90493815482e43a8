import { addressOf, everything, isCovered } from '../../system/access';
import { idOf } from '../../system/ids';
import type { Patch } from '../../patch/patch';
import type { Command } from '../../system/recipe';
import { whyNoSandbox } from './containment';

const keyOf = (command: Command, patch?: Patch): string => idOf(JSON.stringify([command, patch?.changes]));

/**
 * What the user has allowed, and which runs get it. Tests are written to be repeated, so they always do. Any other
 * command does once without a patch and once with each; the rest of its runs stay contained.
 */
export class Permissions {
  private readonly testCommands = new Set<string>();
  private readonly used = new Set<string>();

  /** `allowed` is in the spelling of `parseTarget`. */
  constructor(public allowed: readonly string[] = []) {}

  /** A sandbox holds a program whether or not it is allowed. */
  get touchesReal(): boolean {
    const isReal = (target: string): boolean => target === everything || !!addressOf(target) || /[\\/]/.test(target);
    return this.allowed.some((target) => isReal(target) || whyNoSandbox() !== undefined);
  }

  /** False if all of it was allowed already. */
  grant(targets: readonly string[]): boolean {
    const added = targets.filter((target) => !isCovered(target, this.allowed));
    if (added.length === 0) return false;
    this.allowed = [...this.allowed, ...added];
    this.used.clear();
    return true;
  }

  /** Whether the command has real effects, so that no run of it may be made that a verdict can do without. */
  limitsRunsOf(command: Command): boolean {
    return this.touchesReal && !this.testCommands.has(keyOf(command));
  }

  noteTests(command: Command): void {
    this.testCommands.add(keyOf(command));
  }

  /** What this run is allowed. */
  take(command: Command, patch: Patch | undefined, isDecisive: boolean): readonly string[] {
    if (!this.limitsRunsOf(command)) return this.allowed;
    if (!isDecisive || this.used.has(keyOf(command, patch))) return [];
    this.used.add(keyOf(command, patch));
    return this.allowed;
  }
}
