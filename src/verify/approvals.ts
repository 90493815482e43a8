import type { Patch } from '../patch/patch';
import { findSandbox } from '../run/containment/containment';
import { Permissions } from '../run/containment/permissions';
import { allowFlags, describeAccess, isCovered, type Access } from '../system/access';
import { advice } from '../system/advice';
import type { Risk } from './masking/risks';
import type { Check } from './verdict';

export interface AccessRequest {
  readonly needs: readonly Access[];
  /** What was refused, and how often the command will run if that is allowed. */
  readonly question: string;
}

export interface Approver {
  /** The real things that runs may touch, in the spelling of `parseTarget`. */
  readonly allowed?: readonly string[];
  /** What the user always allows. Unlike `allowed`, it is used only once a check needs it. */
  readonly alwaysAllowed?: () => Promise<readonly string[]>;
  /** Asked when a check needs something real. With nobody to ask, the verdict gives the flag that allows it. */
  readonly approveAccess?: (request: AccessRequest) => Promise<boolean>;
  /** Asked before a patch that launches, connects or deletes is run outside a sandbox. With nobody to ask, it is not. */
  readonly approveRisks?: (risks: readonly Risk[], patch: Patch) => Promise<boolean>;
}

const riskKey = (risk: Risk): string => JSON.stringify([risk.path, risk.kind, risk.code]);

/** Asks the user what the runs of one investigation may do, and keeps the answers. */
export class Approvals {
  readonly permissions: Permissions;
  private readonly approvedRisks = new Set<string>();
  private readonly declined = new Set<string>();

  constructor(
    private readonly host: Approver,
    private readonly report: (message: string) => void,
    private readonly signal: AbortSignal,
  ) {
    this.permissions = new Permissions(host.allowed);
  }

  /** Asks about the risks of a patch that have no permission yet, and gives those that still have none. */
  async refusedRisks(patch: Patch): Promise<readonly Risk[]> {
    const risks = await this.newRisks(patch);
    if (risks.length > 0 && !(await this.host.approveRisks?.(risks, patch))) return risks;
    for (const risk of risks) this.approvedRisks.add(riskKey(risk));
    return [];
  }

  /** The risks of a patch that have no permission yet, and that no sandbox holds. */
  async newRisks(patch: Patch): Promise<readonly Risk[]> {
    const { findRisks } = await import('./masking/risks');
    const risks = (await findRisks(patch)).filter((risk) => !this.approvedRisks.has(riskKey(risk)));
    const isHeld = risks.length > 0 && !this.permissions.touchesReal && (await findSandbox(this.signal));
    return isHeld ? [] : risks;
  }

  /** Whether the user has now allowed something that the check needs. Nothing is asked twice. */
  async askForAccess({ needs = [] }: Check, runs: string, signal: AbortSignal): Promise<boolean> {
    const targets = needs.map(({ target }) => target);
    if (targets.every((target) => this.declined.has(target) || isCovered(target, this.permissions.allowed)))
      return false;
    const question = `To prove a fix, Tracefix must run code that ${needs.map(describeAccess).join(' and ')}, for real. ${runs}`;
    const always = (await this.host.alwaysAllowed?.()) ?? [];
    const isRemembered = targets.every((target) => isCovered(target, always));
    if (isRemembered) this.report(`${question} You always allow this here.`);
    if (isRemembered || (await this.host.approveAccess?.({ needs, question }))) return this.permissions.grant(targets);
    signal.throwIfAborted();
    for (const target of targets) this.declined.add(target);
    return false;
  }

  withNextStep(check: Check): Check {
    if (!check.needs?.length || this.host.approveAccess) return check;
    return { ...check, detail: check.detail + advice('allow', allowFlags(check.needs)) };
  }
}
