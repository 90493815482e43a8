import * as fs from 'node:fs';
import path from 'node:path';
import { recordedValueOf, recordingOf } from '../../src/debugger/recordings';
import type { Recording } from '../../src/failures/recording';
import { CopyRunner } from '../../src/run/copy-runner';
import { runRecorded } from '../../src/run/values/run-recorded';
import { makeFolder, type Files } from '../support/folders';

const signal = new AbortController().signal;

/** Runs a shell line on a copy of the files, recording values. With `compare`, it is also run without the probe. */
export async function record(files: Files, line: string, { compare = false } = {}) {
  const root = makeFolder(files);
  fs.symlinkSync(path.resolve(__dirname, '../../node_modules'), path.join(root, '../node_modules'));
  const PATH = [path.join(root, '../node_modules/.bin'), process.env.PATH].join(path.delimiter);
  const recipe = { command: { kind: 'shell', line } as const, cwd: root, env: { PATH, NODE_EXTRA_CA_CERTS: null } };
  const runner = await CopyRunner.create({ root, overlay: new Map() }, recipe, 60_000, signal);
  try {
    const plan = { command: recipe.command, cwd: root, seed: 1 };
    const trial = await runRecorded(runner, plan, signal);
    const plain = compare ? await runner.run(plan, signal) : undefined;
    const recordings = trial.failures.map((failure) => recordingOf(failure, trial.recordings));
    return { root, trial, plain, recordings, recording: recordings.at(-1) };
  } finally {
    await runner.copy.dispose();
  }
}

/** The value of an expression, in the innermost frame or one that is `up` frames further out. */
export function valueOf(recording: Pick<Recording, 'frames'> | undefined, expression: string, up = 0) {
  const frame = recording?.frames.at(-1 - up);
  return frame && recordedValueOf(frame, expression);
}

export function placesOf(recording: Pick<Recording, 'frames'> | undefined) {
  return recording?.frames.map((frame) => `${frame.path}:${frame.line} ${frame.function}`);
}
