import * as vscode from 'vscode';
import type { Pause } from '../../debugger/backend';
import { readFrames, type DapReader } from '../../debugger/dap/frames';
import { evaluationTimedOut } from '../../debugger/errors';
import { Inspection } from '../../debugger/inspection';
import type { PausedProgram } from '../../debugger/port';
import { RefusedError } from '../../debugger/replies';
import { late, withTimeLimit } from '../../system/waiting';
import { describeError, TracefixError } from '../../system/errors';
import { recordingDebugType } from '../ids';
import { launchLanguage } from '../recipes/launch-configuration';
import { plainPath } from './plain-path';

function readerOf(session: vscode.DebugSession): DapReader {
  return {
    async request(command, args) {
      try {
        return (await session.customRequest(command, args)) as unknown;
      } catch (error) {
        throw new RefusedError(describeError(error));
      }
    },
    async bounded(reply, timeoutMs) {
      const result = await withTimeLimit(timeoutMs, reply);
      // The session is the user's, so it is neither interrupted nor ended.
      if (result === late) throw evaluationTimedOut(timeoutMs, ' It may still be running in your debug session.');
      return result;
    },
    file: plainPath,
  };
}

function resumed(): TracefixError {
  const message = 'Your debug session is no longer paused where it was.';
  return new TracefixError('not-paused', message, 'Pause it, and ask again.');
}

/**
 * The user's own debug session, of any language, if it is paused. It is only read: nothing is sent that would move it
 * or touch its breakpoints. Once the user has moved it, every call fails.
 */
export function pausedProgram(): PausedProgram | undefined {
  const item = vscode.debug.activeStackItem;
  if (!(item instanceof vscode.DebugStackFrame) || item.session.type === recordingDebugType) return undefined;
  const { session, threadId } = item;
  const reader = readerOf(session);
  let pause: Pause | undefined;
  const placesOf = ({ frames }: Pause): string => JSON.stringify(frames.map(({ file, line }) => [file, line]));
  const currentPause = async (): Promise<Pause> => {
    const active = vscode.debug.activeStackItem;
    if (!(active instanceof vscode.DebugStackFrame) || active.session.id !== session.id) throw resumed();
    // An adapter reuses its references after a resume, so stale ones would read the wrong variables.
    const now = { frames: await readFrames(reader, threadId).catch(() => []) };
    pause ??= now;
    if (now.frames.length === 0 || placesOf(now) !== placesOf(pause)) throw resumed();
    return pause;
  };
  const inspection = new Inspection(launchLanguage(session.type) ?? session.type, currentPause);
  // The user may resume in the middle of a read, and then neither its values nor its error can be trusted.
  const ifStillPaused = async <Read>(reading: Promise<Read>): Promise<Read> => {
    await Promise.allSettled([reading]);
    await currentPause();
    return reading;
  };
  return {
    language: inspection.language,
    stack: () => inspection.stack(),
    selectFrame: (index) => inspection.selectFrame(index),
    locals: () => ifStillPaused(inspection.locals()),
    globals: () => ifStillPaused(inspection.globals()),
    members: (objectId, depth) => ifStillPaused(inspection.members(objectId, depth)),
    evaluate: (expression, timeoutMs) => ifStillPaused(inspection.evaluate(expression, timeoutMs)),
  };
}
