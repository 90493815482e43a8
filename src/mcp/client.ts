import { randomBytes } from 'node:crypto';
import type { DebugSession } from '../debugger';
import type { Attachment } from '../engine/api';
import { redactorFor } from '../engine/api/report';
import { TracefixError } from '../system/errors';
import type { Redactor } from '../system/redaction';
import type { McpHost } from './host';
import { Jobs } from './jobs';

export interface OpenSession {
  readonly session: DebugSession;
  readonly redactor: Redactor;
  /** How long a step or a continue waits, unless its call says otherwise. */
  readonly waitMs: number;
}

const mostSessions = 50;

/** What one client has started. All of it ends when the client goes. */
export class Client {
  readonly jobs = new Jobs();
  private readonly sessions = new Map<string, OpenSession & { idle?: NodeJS.Timeout }>();
  private starting = 0;
  private hasLeft = false;
  /** What a later step without an id belongs to. Images are not stored with an investigation, so they are kept here. */
  latestInvestigation: { readonly id: string; readonly attachments: readonly Attachment[] } | undefined;

  /** `idleMs` is for a transport that cannot tell when the client has gone: a session unused for so long is ended. */
  constructor(
    readonly host: McpHost,
    private readonly idleMs?: number,
  ) {}

  redactor(root: string, env?: Readonly<Record<string, string>>): Promise<Redactor> {
    return redactorFor({ root, env }, this.host.secrets);
  }

  async open(start: () => Promise<OpenSession>): Promise<string> {
    await this.makeRoom();
    this.starting++;
    const opened = await start().finally(() => this.starting--);
    const id = `session-${randomBytes(5).toString('hex')}`;
    const idle = this.idleMs === undefined ? undefined : setTimeout(() => void this.stop(id), this.idleMs).unref();
    this.sessions.set(id, { ...opened, idle });
    if (this.hasLeft) await this.stop(id);
    return id;
  }

  session(id: string): OpenSession {
    const found = this.sessions.get(id);
    if (!found)
      throw new TracefixError('unknown-session', `Session not found: "${id}".`, 'Start one with debugger_start.');
    found.idle?.refresh();
    return found;
  }

  async stop(id: string): Promise<void> {
    const found = this.sessions.get(id);
    this.sessions.delete(id);
    clearTimeout(found?.idle);
    await found?.session.stop();
  }

  async close(): Promise<void> {
    this.hasLeft = true;
    const reason = new TracefixError('cancelled', 'The client has disconnected.', 'Connect again.');
    await Promise.all([this.jobs.endAll(reason), ...[...this.sessions.keys()].map((id) => this.stop(id))]);
  }

  private async makeRoom(): Promise<void> {
    if (this.sessions.size + this.starting < mostSessions) return;
    const [ended] = [...this.sessions].find(([, { session }]) => session.status().state === 'terminated') ?? [];
    if (ended) return this.stop(ended);
    throw new TracefixError('limit', `${mostSessions} sessions are open, which is the limit.`, 'Stop one first.');
  }
}
