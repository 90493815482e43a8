import type { Debugger, Runtime } from 'node:inspector';
import { makeFailure, type Failure, type Frame } from '../../../failures';
import { parseFrame } from '../../../failures/formats/javascript/stack';
import type { Chrome } from './chrome';
import { isOwnScript, type PageScripts } from './page-scripts';
import { variablesOf } from './page-values';

/** An error as the browser gives it. Its frames are innermost first, and name the scripts as they were served. */
export interface PageError {
  readonly type: string | null;
  readonly message: string;
  readonly frames: readonly (Frame & { readonly variables?: unknown })[];
}

const most = { errors: 40, pauses: 500, framesWithValues: 5 };

export function frameOf({ url, functionName, lineNumber, columnNumber }: Omit<Runtime.CallFrame, 'scriptId'>): Frame {
  return {
    file: url,
    line: lineNumber + 1,
    column: columnNumber + 1,
    function: functionName || undefined,
    library: false,
  };
}

function errorOf(thrown: Runtime.RemoteObject | undefined, where: readonly Frame[]): PageError {
  const text = thrown?.description ?? String(thrown?.value);
  const [head = '', ...stack] = text.split(/\n(?= {4}at )/);
  const [, type = null, message = head] = (thrown?.subtype === 'error' && /^([\w$.]+)(?:: (.*))?$/s.exec(head)) || [];
  const frames = stack.flatMap((line) => parseFrame(line.trim()) ?? []).map((frame) => ({ ...frame, library: false }));
  return { type, message, frames: frames.length > 0 ? frames : where };
}

/** With the project's own paths and lines, and the text that Node would have printed. */
export async function failureOf({ type, message, frames: served }: PageError, scripts: PageScripts): Promise<Failure> {
  const frames = await Promise.all(served.map(({ variables, ...frame }) => scripts.place(frame)));
  const lines = frames
    .filter(({ library }) => !library)
    .map((frame) => `    at ${frame.function ?? '<anonymous>'} (${frame.file}:${frame.line}:${frame.column ?? 1})`);
  const text = [[type, message].filter(Boolean).join(': '), ...lines].join('\n');
  return makeFailure({ language: 'javascript', type, message, frames: frames.reverse(), text });
}

/** What goes wrong in a page's scripts. */
export class PageErrors {
  /** The console's red lines: uncaught errors, rejected promises, and errors that a framework caught and logged. */
  readonly reported = new Map<string, PageError>();
  /** All that was thrown in the project's code, with the values if they are wanted. */
  readonly thrown = new Map<string, PageError>();
  private pauses = 0;

  constructor(
    private readonly chrome: Chrome,
    private readonly scripts: PageScripts,
    private readonly wantsValues: boolean,
  ) {
    chrome.on<Runtime.ExceptionThrownEventDataType>('Runtime.exceptionThrown', ({ exceptionDetails: details }) => {
      const place = { ...details, url: details.url ?? scripts.urlOf(details.scriptId ?? ''), functionName: '' };
      this.report(
        errorOf(
          details.exception ?? { type: 'string', value: details.text },
          (details.stackTrace?.callFrames ?? [place]).map(frameOf),
        ),
      );
    });
    chrome.on<Runtime.ConsoleAPICalledEventDataType>('Runtime.consoleAPICalled', ({ type, args }) => {
      const errors =
        type === 'error' ? args.filter(({ subtype }) => subtype === 'error').map((error) => errorOf(error, [])) : [];
      for (const error of errors) if (error.frames.some(({ file }) => isOwnScript(file))) this.report(error);
    });
    chrome.on<Debugger.PausedEventDataType>('Debugger.paused', async (pause) => {
      await this.inspect(pause).catch(() => undefined);
      await chrome.ask('Debugger.resume').catch(() => undefined);
    });
  }

  private report(error: PageError): void {
    if (this.reported.size < most.errors) this.reported.set(keyOf(error), error);
  }

  private async inspect({ callFrames, data }: Debugger.PausedEventDataType): Promise<void> {
    if (++this.pauses === most.pauses) await this.chrome.ask('Debugger.setSkipAllPauses', { skip: true });
    const own = callFrames
      .filter(({ location }) => isOwnScript(this.scripts.urlOf(location.scriptId)))
      .slice(0, most.framesWithValues);
    const served = own.map(({ location: { scriptId, lineNumber, columnNumber = 0 }, functionName }) =>
      frameOf({ url: this.scripts.urlOf(scriptId), functionName, lineNumber, columnNumber }),
    );
    const error = data && { ...errorOf(data as Runtime.RemoteObject, []), frames: served };
    if (!error || own.length === 0 || this.thrown.has(keyOf(error)) || this.thrown.size >= most.errors) return;
    const values = await Promise.all(
      own.map(async (frame, index) => this.wantsValues && variablesOf(this.chrome, frame, index === 0)),
    );
    this.thrown.set(keyOf(error), {
      ...error,
      frames: served.map((frame, index) => ({ ...frame, variables: values[index] })),
    });
  }
}

function keyOf({ type, message, frames: [frame] }: PageError): string {
  return [type, message, frame?.file, frame?.line].join();
}
