import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import type { Capture } from '../../src/editor/inbox/capture';
import { Inbox } from '../../src/editor/inbox/inbox';
import { Mutes } from '../../src/editor/inbox/mutes';
import { captureFromRecord, type Surroundings } from '../../src/editor/recipes/saved';
import { Consents } from '../../src/editor/review/consents';
import type { FileEvent, ReviewHost } from '../../src/editor/review/host';
import { Review, type Reopened } from '../../src/editor/review/review';
import { engineInWorker } from '../../src/engine/api/in-worker';
import { listInvestigations, standingOf } from '../../src/engine/api/history';
import { parseFailures } from '../../src/failures';
import { rebasePatch } from '../../src/patch';
import type { ViewMessage } from '../../src/protocol/messages';
import type { ReviewTask } from '../../src/protocol/views';
import { describeOutcome } from '../../src/protocol/wording';
import { createModel } from '../../src/providers';
import { recipeEnvironment } from '../../src/system/environment';
import { runCommand } from '../../src/system/process';
import { makeFolder, writeFiles, type Files } from '../support/folders';
import { scriptedModel } from '../support/model';
import type { ScriptedReply } from '../support/scripted-model';
import { memoryStorage } from './storage';

export const until = (holds: () => unknown) => vi.waitUntil(holds, { timeout: 100_000, interval: 10 });

interface Setup {
  files: Files;
  /** Connects a scripted model. */
  replies?: ScriptedReply[];
  isTrusted?: boolean;
  /** In place of the worker's jobs. */
  engine?: Partial<ReviewHost['engine']>;
}

/** What an editor's window gives its reviews, over a real folder and the real engine. */
export async function openWindow({ files, replies, isTrusted = true, engine }: Setup) {
  const root = makeFolder(files);
  const model = replies && (await scriptedModel(replies));
  const storage = memoryStorage();
  const inbox = new Inbox(new Mutes(storage));
  const unsaved = new Map<string, string>();
  const listeners = new Set<(event: FileEvent) => void>();
  const tell = (event: FileEvent) => listeners.forEach((listener) => listener(event));
  const snapshot = () => ({ root, overlay: new Map(unsaved) });
  const write = (file: string, text: string) => {
    unsaved.delete(file);
    writeFiles(root, { [file]: text });
    tell({ kind: 'disk', file });
  };
  const display = { markdown: vi.fn(), inlineValues: vi.fn(), recording: vi.fn(), text: vi.fn() };
  const host: ReviewHost = {
    engine: engine ? { ...engineInWorker, ...engine } : engineInWorker,
    files: {
      snapshot,
      unsaved: () => [...unsaved.keys()],
      watch: (listener) => (listeners.add(listener), { dispose: () => listeners.delete(listener) }),
      async apply(proposed) {
        const rebased = await rebasePatch(snapshot(), proposed);
        for (const change of rebased.patch.changes) write(change.path, change.after ?? '');
        return rebased;
      },
    },
    runs: {
      isTrusted: () => isTrusted,
      suite: () => '',
      timeoutMs: () => 60_000,
      findPython: async () => undefined,
      ports: () => ({}),
    },
    models: {
      isConnected: Boolean(model),
      patienceMs: 600_000,
      open: async () => ({
        model: model ? createModel({ provider: 'ollama', baseUrl: model.url, model: 'scripted' }) : null,
        secrets: [],
      }),
    },
    display: display as never,
    dispose() {},
  };

  function start(capture: Capture, task: ReviewTask = 'fix', saved?: Reopened) {
    const review = new Review(
      { capture, root, place: undefined, task },
      {
        host,
        consents: new Consents(storage),
        tray: { items: [], remove() {} },
        onChange() {},
        onSaved() {},
        onFixed: (fix) => inbox.setFix(capture, fix),
      },
      saved,
    );
    onTestFinished(() => review.close());
    let job = review.start();
    const post = (kind: ViewMessage['kind'], more?: object) =>
      review.handle({ kind, reviewId: review.view.id, ...more } as never);
    /** Gives the view once the review asks something or its job has ended. */
    async function settled() {
      let hasEnded = false;
      void job.then(() => (hasEnded = true));
      await until(() => hasEnded || review.view.question);
      return review.view;
    }
    async function send(kind: ViewMessage['kind'], more?: object) {
      const handled = post(kind, more);
      if (kind.startsWith('answer') || kind === 'cancel') await handled.then(() => new Promise(setImmediate));
      else job = handled;
      return settled();
    }
    async function consent(answer: 'run' | 'skip', command?: string) {
      const { question } = await settled();
      expect(question?.kind).toBe('consent');
      return send('answerConsent', { answer, command: command ?? (question as { command: string }).command });
    }
    return { review, post, send, settled, consent };
  }

  const records = async () => (await listInvestigations(root)).investigations;
  return {
    root,
    host,
    model: model!,
    inbox,
    storage,
    display,
    start,
    write,
    records,
    read: (file: string) => readFileSync(path.join(root, file), 'utf8'),
    type(file: string, text: string) {
      unsaved.set(file, text);
      tell({ kind: 'typed', file, text });
    },
    /** What the history says of its newest record. */
    async listed() {
      const [record] = await records();
      return record && describeOutcome({ ...record, standing: await standingOf(record) });
    },
    /** The newest record, as a new window opens it. `around` is what its launch configuration gives. */
    async reopen(around?: Surroundings) {
      const [record] = await records();
      const opened = start(
        captureFromRecord(record, [], async () => around),
        'fix',
        { record, key: record.id },
      );
      await opened.settled();
      return opened;
    },
    /** Runs a command that fails, and lists its failure. */
    async crash(line: string, env: Record<string, string> = {}, more?: Partial<Capture>) {
      const recipe = { command: { kind: 'shell', line } as const, cwd: root, env };
      const options = { cwd: root, env: recipeEnvironment(recipe), timeoutMs: 60_000 };
      const { output } = await runCommand(recipe.command, options, new AbortController().signal);
      const [failure] = parseFailures(output);
      const rerun = async () => ({ recipe });
      const capture: Capture = { failure, source: 'terminal', label: line, cwd: root, rerun, ...more };
      inbox.add(capture);
      return capture;
    },
  };
}
