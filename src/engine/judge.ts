import type { Failure } from '../failures';
import type { Patch } from '../patch';
import { TracefixError, describeError } from '../system/errors';
import { limits } from '../system/limits';
import type { Profile } from '../system/profile';
import type { Project } from '../system/project';
import type { Command, Recipe } from '../system/recipe';
import { remember } from '../system/remember';
import { createVerifier, loadJudge, unverifiedVerdict, type CopyWork } from '../verify';
import { describeRisk } from '../verify/describe-risk';
import type { Risk } from '../verify/masking';
import type { RunReport } from '../run/copy-run';
import type { Check, Verdict } from '../verify/verdict';
import type { Ports } from './api/ports';

/** What patches are tried against. */
export interface RunSetup {
  readonly project: Project;
  /** Null when there is nothing to run, or no consent to run it. */
  readonly recipe: Recipe | null;
  /** Why `recipe` is null, as a sentence for the verdict. */
  readonly noRecipeReason?: string;
  /** The project's test command, where the user has set one. */
  readonly suite?: Command;
  /** The limit for each run. */
  readonly timeoutMs?: number;
  /** Set when the fault is slow code or a leak: a patch must improve this measurement. */
  readonly profile?: Profile;
}

/** Gives every patch its verdict, whoever made it, and runs a risky one only with approval. */
export class Judge {
  private readonly verifier: ReturnType<typeof createVerifier> | undefined;
  private readonly approved = new Set<string>();
  private readonly risks = new WeakMap<Patch, Promise<readonly Risk[]>>();
  private onRunStart: (() => void) | undefined;

  /** With a null `failure`, whatever the unpatched command does wrong is the failure. */
  constructor(
    private readonly setup: RunSetup,
    private readonly failure: Failure | null,
    private readonly ports: Ports,
  ) {
    const { project, recipe, suite, timeoutMs = limits.runMs } = setup;
    const onProgress = (message: string): void => ports.emit?.({ kind: 'progress', message });
    const onRunStart = (): void => this.onRunStart?.();
    this.verifier = recipe
      ? createVerifier({
          project,
          recipe,
          failure,
          suite,
          measures: setup.profile?.kind,
          timeoutMs,
          onProgress,
          onRunStart,
        })
      : undefined;
  }

  /** Waits until `work` has a program running on the copy, or has ended. Other work that starts sooner would delay it. */
  async untilRunning(work: Promise<unknown>): Promise<void> {
    await Promise.race([new Promise<void>((resolve) => (this.onRunStart = resolve)), work.catch(() => undefined)]);
  }

  /** What the unpatched copy does, if it can be run. */
  async baseline(signal: AbortSignal): Promise<RunReport | undefined> {
    return (await this.verifier?.reproduce(signal))?.report;
  }

  /** The first check, with the run behind it. Undefined when nothing may be run. */
  async reproduction(signal: AbortSignal): Promise<{ check: Check; report?: RunReport } | undefined> {
    return this.verifier?.reproduce(signal);
  }

  /** Undefined when nothing may be run. */
  async onCopy<Result>(work: CopyWork<Result>, signal: AbortSignal): Promise<Result | undefined> {
    return this.verifier?.onCopy(work, signal);
  }

  /** Does what can be done for a patch's verdict before the copy is free. Nothing is run, and nobody is asked. */
  async prepareFor(patch: Patch): Promise<void> {
    if (this.verifier) await Promise.all([loadJudge(), this.risksOf(patch)]);
  }

  async verdictOn(patch: Patch, signal: AbortSignal): Promise<Verdict> {
    this.ports.emit?.({ kind: 'stage', stage: 'verify' });
    const unverified = (reason: string): Promise<Verdict> =>
      unverifiedVerdict(this.setup.project, patch, this.failure, reason);
    if (!this.verifier) return unverified(this.setup.noRecipeReason ?? 'There is no command to run again.');
    const refused = await this.unapprovedRisks(patch);
    signal.throwIfAborted();
    if (refused.length > 0) {
      const nextStep = this.ports.approveRisks ? '' : ' Read the patch, then pass --allow-risky to try it.';
      return unverified(`The patch was not run, because ${refused.map(describeRisk).join(' and ')}.${nextStep}`);
    }
    try {
      return await this.verifier.verify(patch, signal);
    } catch (error) {
      if (error instanceof TracefixError) return unverified(describeError(error));
      throw error;
    }
  }

  async dispose(): Promise<void> {
    await this.verifier?.dispose();
  }

  private risksOf(patch: Patch): Promise<readonly Risk[]> {
    return remember(this.risks, patch, async () => (await import('../verify/masking/risks')).findRisks(patch));
  }

  private async unapprovedRisks(patch: Patch): Promise<readonly Risk[]> {
    const keyOf = (risk: Risk): string => JSON.stringify([risk.path, risk.kind, risk.code]);
    const risks = (await this.risksOf(patch)).filter((risk) => !this.approved.has(keyOf(risk)));
    if (risks.length > 0 && !(await this.ports.approveRisks?.(risks, patch))) return risks;
    for (const risk of risks) this.approved.add(keyOf(risk));
    return [];
  }
}
