import path from 'node:path';
import { TracefixError } from '../../system/errors';
import { pathWithin } from '../../system/project';
import type { DebugStatus, PausedProgram, SourceLocation } from '../port';
import type { DebugSession } from '../session';

/** A whole visit to a program, planned in advance. */
export interface Survey {
  /** Where to stop, by project path. Without it, the program stops where it throws. */
  readonly place?: { readonly path: string; readonly line: number };
  readonly condition?: string;
  readonly expressions: readonly string[];
  /** How many times to stop there. */
  readonly stops: number;
  /** Lines to step over after the last stop. */
  readonly steps: number;
}

const shownFrames = 6;
const mostLocals = 30;

function describeLocation({ file, line, function: name }: SourceLocation, root: string): string {
  return `${pathWithin(root, path.resolve(root, file)) ?? file}:${line} in ${name}`;
}

async function readValues(program: PausedProgram, expressions: readonly string[]): Promise<string[]> {
  const lines = (await program.locals()).slice(0, mostLocals).map(({ name, value }) => `  ${name} = ${value}`);
  for (const expression of expressions) {
    try {
      lines.push(`  ${expression} = ${(await program.evaluate(expression)).value}`);
    } catch (error) {
      if (!(error instanceof TracefixError)) throw error;
      lines.push(`  ${expression}: ${error.message}`);
    }
  }
  return lines;
}

/** The user's frames, and the values of the innermost of them. Not redacted. */
export async function describePause(
  program: PausedProgram,
  root: string,
  expressions: readonly string[],
): Promise<string> {
  const frames = (await program.stack()).filter(({ library }) => !library).slice(0, shownFrames);
  if (frames[0]) await program.selectFrame(frames[0].index);
  const stack = frames.map((frame) => describeLocation(frame, root)).join(', called from ');
  return [`At ${stack || 'library code'}`, ...(await readValues(program, expressions))].join('\n');
}

/** Runs a freshly started program through a survey, and tells what was seen. */
export async function surveyRun(program: DebugSession, root: string, survey: Survey, waitMs: number): Promise<string> {
  const { place, condition, expressions, stops, steps } = survey;
  await program.addBreakpoint(
    place
      ? { kind: 'line', file: path.join(root, place.path), line: place.line, condition }
      : { kind: 'exception', caught: false, uncaught: true },
  );
  const told: string[] = [];
  let status: DebugStatus = program.status();
  while (told.length < stops && (status = await program.resume('continue', { waitMs })).state === 'paused') {
    const thrown = status.exception ? `${status.exception.type}: ${status.exception.message}\n` : '';
    told.push(thrown + (await describePause(program, root, expressions)));
  }
  if (told.length === 0) told.push(place ? 'The program never stopped at that line.' : 'No exception stopped it.');
  let before = new Set(told.at(-1)?.split('\n'));
  for (let step = 0; step < steps && status.state === 'paused'; step++) {
    status = await program.resume('over', { waitMs });
    if (status.state !== 'paused' || !status.location) break;
    const values = await readValues(program, expressions);
    const changed = values.filter((line) => !before.has(line));
    told.push([`Stepped to ${describeLocation(status.location, root)}`, ...changed].join('\n'));
    before = new Set(values);
  }
  if (status.state === 'terminated') told.push(`It ended with status ${status.exitCode ?? 'none'}.`);
  if (status.state === 'running') told.push('It was still running at the time limit.');
  return told.join('\n');
}
