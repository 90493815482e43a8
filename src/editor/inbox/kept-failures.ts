import * as z from 'zod';
import { makeFailure, type Language } from '../../failures';
import { redactDeeply } from '../../system/redact-deeply';
import type { Redactor } from '../../system/redaction';
import { countRedactionMarkers } from '../../system/secrets/marker';
import { shareThread } from '../../system/share-thread';
import { storageKeys } from '../ids';
import { commandKeyOf } from '../recipes/command-key';
import type { TerminalRun } from '../recipes/terminal';
import { StoredList, type Storage } from '../stored-list';
import { WriteThrough } from '../write-through';
import { noRerun, type Capture } from './capture';
import type { InboxEntry, Inbox } from './inbox';

const text = z.string();
const maybeText = text.optional();
const frame = z.looseObject({ file: text, line: z.number(), function: maybeText, library: z.boolean() });
const cause = z.object({ type: text.nullable(), message: text, frames: z.array(frame) });
const language = z.custom<Language>((value) => typeof value === 'string');
const seenSchema = z.object({
  failure: cause.extend({ language, causes: z.array(cause), test: maybeText, text }),
  label: text,
  seenAt: z.number(),
});
const keptSchema = seenSchema.extend({
  cwd: maybeText,
  run: z.object({ commandKey: text, muteKey: text }).optional(),
  /** Set for a terminal's command that had ended by itself. */
  command: z.object({ kind: z.literal('shell'), line: text, shell: maybeText }).optional(),
  count: z.number(),
  tests: z.array(text),
  isFixed: z.boolean().optional(),
});
type Kept = z.infer<typeof keptSchema>;

const keptEntries = 50;
const keptMs = 12 * 60 * 60 * 1000;
/** A server can print a hundred failures a second. */
const restMs = 250;

interface RestorePorts {
  readonly redactor: () => Promise<Redactor>;
  readonly rerun: (run: TerminalRun, failure: Capture['failure']) => ReturnType<Capture['rerun']>;
}

/** Carries the list over a reload of the window: it fills the list at once, and stores each change as it comes. */
export class KeptFailures {
  private readonly stored: StoredList<Kept>;
  private readonly redacted = new WeakMap<Capture, z.infer<typeof seenSchema>>();
  private readonly writer = new WriteThrough(() => this.save(), restMs);
  private readonly listener: { dispose(): void };

  constructor(
    private readonly inbox: Inbox,
    storage: Storage,
    private readonly ports: RestorePorts,
  ) {
    this.stored = new StoredList(storage, storageKeys.failures, keptSchema);
    // The list is a convenience, so one that cannot be stored is not worth a message.
    this.listener = inbox.onChange(() => void this.flush().catch(() => undefined));
    const recent = this.stored.read().filter(({ seenAt }) => Date.now() - seenAt < keptMs);
    inbox.restore(
      recent.map((kept) => {
        const { count, tests, isFixed = false } = kept;
        return { capture: this.captureOf(kept), count, tests, isFixed };
      }),
    );
  }

  /** Resolves once the list as it is now has been stored. */
  flush(): Promise<void> {
    return this.writer.request();
  }

  dispose(): void {
    this.listener.dispose();
  }

  private captureOf(kept: Kept): Capture {
    const { label, cwd, command, seenAt } = kept;
    const failure = makeFailure(kept.failure);
    const keys = kept.run && command ? { ...kept.run, commandKey: commandKeyOf(cwd, label) } : kept.run;
    const run: TerminalRun | undefined = keys && { ...keys, label, cwd, command, endedAt: seenAt };
    const rerun: Capture['rerun'] =
      run && command
        ? () => this.ports.rerun(run, failure)
        : noRerun(
            'The command was lost when the window reloaded, so the fix was not tested. Give a command to verify it.',
          );
    const capture: Capture = { failure, source: 'text', label, cwd, run, rerun };
    this.redacted.set(capture, { failure: kept.failure, label, seenAt });
    return capture;
  }

  private async save(): Promise<void> {
    const entries = this.inbox.entries.filter(({ capture }) => !capture.cells).slice(0, keptEntries);
    // Making a redactor reads the project, so it waits until there is something new to redact.
    let redactor: Redactor | undefined;
    const redact = async <Value>(value: Value): Promise<Value> => {
      redactor ??= await this.ports.redactor();
      await shareThread();
      return redactDeeply(value, redactor);
    };
    const items: Kept[] = [];
    for (const entry of entries) items.push(await this.keptOf(entry, redact));
    await this.stored.update(() => items);
  }

  private async keptOf(
    { capture, count, tests, isFixed }: InboxEntry,
    redact: <Value>(value: Value) => Promise<Value>,
  ): Promise<Kept> {
    const { failure, label, cwd, run } = capture;
    const safe = this.redacted.get(capture) ?? seenSchema.parse(await redact({ failure, label, seenAt: Date.now() }));
    this.redacted.set(capture, safe);
    // A run's keys and its command repeat the label.
    const keys = run && countRedactionMarkers(safe.label) === 0 && { commandKey: run.commandKey, muteKey: run.muteKey };
    const ran = keys ? { run: keys, command: endedCommand(run) } : {};
    return { ...safe, ...ran, cwd, count, isFixed, tests: tests.length > 0 ? await redact(tests) : [] };
  }
}

function endedCommand({ command, task, exact, interrupted, endedAt }: Partial<TerminalRun>): Kept['command'] {
  return command?.kind === 'shell' && !task && !exact && !interrupted && endedAt !== undefined ? command : undefined;
}
