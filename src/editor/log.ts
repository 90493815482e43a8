import type * as vscode from 'vscode';
import type { EngineEvent, Result } from '../engine/api';
import type { Redactor } from '../system/redaction';
import { describeError, TracefixError } from '../system/errors';

type Channel = Pick<vscode.LogOutputChannel, 'info' | 'warn' | 'error' | 'show' | 'dispose'>;
type Redact = Pick<Redactor, 'redact'>;

const longestEntry = 4000;

let open: (() => Channel) | undefined;
let channel: Channel | undefined;
let redactor = async (): Promise<Redact> => (await import('../system/redaction')).createRedactor();
let writing = Promise.resolve();

/** The channel is made with its first entry. */
export function startLog(create: () => Channel): { dispose(): void } {
  open = () => (channel ??= create());
  return {
    dispose() {
      channel?.dispose();
      open = channel = undefined;
    },
  };
}

/** Until this is called, the log knows no secrets but those of the environment and those with a known shape. */
export function redactLogWith(create: () => Promise<Redact>): void {
  redactor = create;
}

export async function showLog(): Promise<void> {
  await writing;
  open?.().show();
}

export function logError(error: unknown): void {
  const isExpected = error instanceof TracefixError;
  const text = (!isExpected && error instanceof Error && error.stack) || describeError(error);
  write(isExpected ? 'warn' : 'error', () => redacted(text));
}

/** Only the engine's fixed words and counts are logged: no code, prompt or value. */
export function logEvent(event: EngineEvent): void {
  if (event.kind === 'stage') write('info', () => `Stage: ${event.stage}`);
  else if (event.kind === 'sent') write('info', () => `Sent ${event.messages.length} messages to the model`);
  else if (event.kind === 'proposed') write('info', () => `Files in the patch: ${event.patch.changes.length}`);
  else if (event.kind === 'judged') {
    const checks = event.verdict.checks.map(({ name, status }) => `${name} ${status}`).join(', ');
    write('info', () => `Verdict: ${event.verdict.outcome} (${checks})`);
  }
}

export function logResult({ outcome, problem }: Result): void {
  if (problem) write('warn', () => redacted(`${problem.message} ${problem.nextStep}`));
  write('info', () => `Outcome: ${outcome}`);
}

async function redacted(text: string): Promise<string> {
  return (await redactor()).redact(text).slice(0, longestEntry);
}

function write(level: 'info' | 'warn' | 'error', entry: () => string | Promise<string>): void {
  if (!open) return;
  writing = writing
    .then(entry)
    .catch(() => 'An entry was left out, since it could not be redacted.')
    .then((text) => open?.()[level](text));
}
