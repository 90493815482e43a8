import * as z from 'zod';
import { makeFailure, type Language } from '../../failures';
import { countRedactionMarkers } from '../../system/secrets/marker';
import { loadEngine, type Engine } from '../load-engine';
import { terminalRerun, type TerminalRun } from '../recipes/terminal';
import { StoredList, type Storage } from '../stored-list';
import { throttle } from '../throttle';
import { rootHolding, workspaceRoots } from '../workspace';
import { noRerun, type Capture } from './capture';
import type { Inbox } from './inbox';

const text = z.string();
const maybeText = text.optional();
const frame = z.looseObject({ file: text, line: z.number(), function: maybeText, library: z.boolean() });
const cause = z.object({ type: text.nullable(), message: text, frames: z.array(frame) });
const language = z.custom<Language>((value) => typeof value === 'string');
const keptSchema = z.object({
  failure: cause.extend({ language, causes: z.array(cause), test: maybeText, text }),
  label: text,
  cwd: maybeText,
  run: z.object({ commandKey: text, muteKey: text }).optional(),
  /** Set for a terminal's command that had ended by itself. */
  command: z.object({ kind: z.literal('shell'), line: text, shell: maybeText }).optional(),
  count: z.number(),
  tests: z.array(text),
  seenAt: z.number(),
});
type Kept = z.infer<typeof keptSchema>;

const keptEntries = 50;
const keptMs = 12 * 60 * 60 * 1000;

/** Carries the list over a reload of the window. It starts with the panel, since redacting needs the engine. */
export class KeptFailures {
  private readonly stored: StoredList<Kept>;
  private readonly redacted = new WeakMap<Capture, Pick<Kept, 'failure' | 'label' | 'seenAt'>>();
  private saving = Promise.resolve();
  // The list is a convenience, so one that cannot be stored is not worth a message.
  private readonly saveSoon = throttle(500, () => {
    this.saving = this.saving.then(() => this.save()).catch(() => undefined);
  });
  private listener: { dispose(): void } | undefined;

  constructor(
    private readonly inbox: Inbox,
    storage: Storage,
    private readonly isRunning: (commandKey: string) => boolean,
  ) {
    this.stored = new StoredList(storage, 'failures', keptSchema);
  }

  start(): void {
    if (this.listener) return;
    this.listener = this.inbox.onChange(this.saveSoon);
    const recent = this.stored.read().filter(({ seenAt }) => Date.now() - seenAt < keptMs);
    this.inbox.restore(recent.map((kept) => ({ capture: this.captureOf(kept), count: kept.count, tests: kept.tests })));
  }

  dispose(): void {
    this.saveSoon.dispose();
    this.listener?.dispose();
  }

  private captureOf(kept: Kept): Capture {
    const { label, cwd, command, seenAt } = kept;
    const failure = makeFailure(kept.failure);
    const run: TerminalRun | undefined = kept.run && { ...kept.run, label, cwd, command, endedAt: seenAt };
    const rerun: Capture['rerun'] =
      run && command
        ? () => terminalRerun(run, failure, this.isRunning(run.commandKey))
        : noRerun('How this ran was not kept over the reload, so the patch was not run. Set a command to verify it.');
    const capture: Capture = { failure, source: 'text', label, cwd, run, rerun };
    this.redacted.set(capture, { failure: kept.failure, label, seenAt });
    return capture;
  }

  private async save(): Promise<void> {
    const engine = await loadEngine();
    const redactors = new Map<string, ReturnType<Engine['redactorFor']>>();
    const items: Kept[] = [];
    for (const { capture, count, tests } of this.inbox.entries
      .filter((entry) => !entry.capture.cells)
      .slice(0, keptEntries)) {
      const { cwd, env, run } = capture;
      const root = (cwd && rootHolding(cwd)) ?? workspaceRoots()[0];
      if (!root) continue;
      const key = JSON.stringify([root, env]);
      const pending = redactors.get(key) ?? engine.redactorFor({ root, env });
      redactors.set(key, pending);
      const redactor = await pending;
      const seen = { failure: capture.failure, label: capture.label, seenAt: Date.now() };
      const safe =
        this.redacted.get(capture) ??
        keptSchema.pick({ failure: true, label: true, seenAt: true }).parse(engine.redactDeeply(seen, redactor));
      this.redacted.set(capture, safe);
      // A run's keys and its command repeat the label.
      const keys = run &&
        countRedactionMarkers(safe.label) === 0 && { commandKey: run.commandKey, muteKey: run.muteKey };
      const ran = keys ? { run: keys, command: endedCommand(run) } : {};
      items.push({ ...safe, ...ran, cwd, count, tests: engine.redactDeeply(tests, redactor) });
    }
    await this.stored.update(() => items);
  }
}

function endedCommand({ command, task, exact, interrupted, endedAt }: Partial<TerminalRun>): Kept['command'] {
  return command?.kind === 'shell' && !task && !exact && !interrupted && endedAt !== undefined ? command : undefined;
}
