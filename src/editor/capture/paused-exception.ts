import type * as vscode from 'vscode';
import * as z from 'zod';
import { scopesSchema, stackSchema, variablesSchema } from '../../debugger/dap/schemas';
import { isLibraryPath, makeFailure, type Failure } from '../../failures';
import type { Frame, Language, RuntimeValue } from '../../failures/failure';
import { plainPath } from '../debugger/plain-path';

const exceptionSchema = z.object({
  exceptionId: z.string(),
  description: z.string().nullish(),
  breakMode: z.string().optional(),
});

const framesWithValues = 3;
const valuesPerFrame = 30;
const longestValue = 2000;
const chainedFrame = /^\[Chained Exc: (.*)\] (\S+)$/s;
const pseudoVariable =
  /^(?:(?:special|function|class|protected) variables|__\w+__|\(return\).*|require|module|exports|__filename|__dirname)$/;

export interface PausedException {
  readonly failure: Failure;
  readonly values: RuntimeValue[];
  /** DAP's word for why it stopped; `unhandled` means that nothing will catch it. */
  readonly breakMode: string | undefined;
}

/** Reads the exception that a thread is paused on. It only lists scopes, and evaluates nothing in the program. */
export async function readPausedException(
  session: vscode.DebugSession,
  threadId: number,
  language: Language,
): Promise<PausedException> {
  const ask = async <Reply>(schema: z.ZodType<Reply>, command: string, args: object): Promise<Reply> =>
    schema.parse(await session.customRequest(command, args));
  const [exception, { stackFrames }] = await Promise.all([
    ask(exceptionSchema, 'exceptionInfo', { threadId }),
    ask(stackSchema, 'stackTrace', { threadId, levels: 100 }),
  ]);
  const frames = stackFrames.flatMap(({ id, name, line, column, source, presentationHint }) => {
    if (!source?.path) return [];
    const file = plainPath(source.path);
    const library = presentationHint === 'deemphasize' || file.startsWith('<node_internals>') || isLibraryPath(file);
    return [{ id, frame: { file, line, column, function: functionName(name), library } satisfies Frame }];
  });
  const own = frames.filter(({ frame }) => !chainedFrame.test(frame.function));

  const values: RuntimeValue[] = [];
  try {
    for (const { id, frame } of own.filter(({ frame }) => !frame.library).slice(0, framesWithValues)) {
      const { scopes } = await ask(scopesSchema, 'scopes', { frameId: id });
      for (const scope of scopes.filter(({ name, expensive }) => !expensive && !/^Global/.test(name))) {
        const { variables } = await ask(variablesSchema, 'variables', { variablesReference: scope.variablesReference });
        const shown = variables.filter(({ name }) => !pseudoVariable.test(name)).slice(0, valuesPerFrame);
        values.push(
          ...shown.map(({ name, value }) => ({ scope: frame.function, name, value: value.slice(0, longestValue) })),
        );
      }
    }
  } catch {
    // The user resumed, and the references died. The failure stands with the values read so far.
  }

  const failure = makeFailure({
    language,
    ...typeAndMessage(exception, language),
    frames: own.map(({ frame }) => frame).reverse(),
    causes: chainedCauses(frames.map(({ frame }) => frame)),
  });
  return { failure, values, breakMode: exception.breakMode };
}

/** Both adapters add notes to names. */
function functionName(name: string): string {
  return name.replace(/ \(Current frame\)$/, '').replace(/^global\./, '');
}

function typeAndMessage(
  { exceptionId, description }: z.infer<typeof exceptionSchema>,
  language: Language,
): Pick<Failure, 'type' | 'message'> {
  if (language !== 'javascript')
    return { type: exceptionId.split(/\s+\(note:/)[0] ?? exceptionId, message: description ?? '' };
  // js-debug packs both into the id.
  const [, type = null, message = exceptionId] = /^([\w$.]+)(?: \[\w+\])?: (.*)$/s.exec(exceptionId) ?? [];
  return { type, message };
}

/** debugpy lists a cause as extra frames that carry its message. */
function chainedCauses(frames: readonly Frame[]): Failure['causes'] {
  const byMessage = new Map<string, Frame[]>();
  for (const frame of frames) {
    const [, message, name] = chainedFrame.exec(frame.function ?? '') ?? [];
    if (message !== undefined)
      byMessage.set(message, [{ ...frame, function: name }, ...(byMessage.get(message) ?? [])]);
  }
  return [...byMessage].map(([message, causeFrames]) => ({ type: null, message, frames: causeFrames }));
}
