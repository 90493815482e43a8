import path from 'node:path';
import { DebugSession, Handles, InitializedEvent, OutputEvent, TerminatedEvent } from '@vscode/debugadapter';
import type { DebugProtocol } from '@vscode/debugprotocol';
import type { RecordedFrame, RecordedValue } from '../../failures/recording';
import { recordedValueOf } from './expressions';
import { headlineOf, rowsUnder, stackOf, type OpenRecording, type Row, type StackEntry } from './views';

const threadId = 1;

/** Shows a recorded failure as a paused program. Nothing runs: stepping moves between the recorded frames. */
export class RecordingAdapter extends DebugSession {
  private opened?: OpenRecording;
  private stack: readonly StackEntry[] = [];
  /** The entry of `stack` that is shown as the top. */
  private top = 0;
  private readonly rows = new Handles<readonly Row[]>();
  private isConfigured = false;

  /** `find` is given the launch configuration. */
  constructor(
    private readonly find: (configuration: unknown) => OpenRecording | undefined | Promise<OpenRecording | undefined>,
  ) {
    super();
    this.setDebuggerLinesStartAt1(true);
    this.setDebuggerColumnsStartAt1(true);
  }

  protected override initializeRequest(response: DebugProtocol.InitializeResponse): void {
    this.answer(response, {
      supportsConfigurationDoneRequest: true,
      supportsEvaluateForHovers: true,
      supportsExceptionInfoRequest: true,
      supportsClipboardContext: true,
      supportsRestartRequest: true,
    });
    this.sendEvent(new InitializedEvent());
  }

  protected override launchRequest(response: DebugProtocol.LaunchResponse, configuration: unknown): void {
    const open = async (): Promise<void> => {
      this.opened = await this.find(configuration);
      this.stack = this.opened ? stackOf(this.opened.recording) : [];
      if (!this.opened || this.stack.length === 0) {
        return this.refuse(response, 'There is no recording to open. Choose "Debug with AI" on a failure first.', true);
      }
      this.sendResponse(response);
      this.say(
        `${headlineOf(this.opened.recording)}\nThis is a recording. Step Out goes to the caller, Step Into goes back.`,
      );
      if (this.isConfigured) this.stopAt(0);
    };
    open().catch((error: unknown) => this.refuse(response, `The recording cannot be opened: ${String(error)}`, true));
  }

  protected override configurationDoneRequest(response: DebugProtocol.ConfigurationDoneResponse): void {
    this.isConfigured = true;
    this.sendResponse(response);
    if (this.stack.length > 0) this.stopAt(0);
  }

  protected override setBreakPointsRequest(
    response: DebugProtocol.SetBreakpointsResponse,
    { breakpoints = [] }: DebugProtocol.SetBreakpointsArguments,
  ): void {
    this.answer(response, {
      breakpoints: breakpoints.map(() => ({ verified: false, message: 'A recording does not run.' })),
    });
  }

  protected override threadsRequest(response: DebugProtocol.ThreadsResponse): void {
    this.answer(response, { threads: [{ id: threadId, name: this.opened?.recording.test ?? 'Recorded failure' }] });
  }

  protected override stackTraceRequest(
    response: DebugProtocol.StackTraceResponse,
    { startFrame = 0, levels }: DebugProtocol.StackTraceArguments,
  ): void {
    const frames = this.stack.map(({ name, frame }, index): DebugProtocol.StackFrame => {
      if (!frame) return { id: index + 1, name, line: 0, column: 0, presentationHint: 'label' };
      const [line, column] = [this.convertDebuggerLineToClient(frame.line), this.convertDebuggerColumnToClient(1)];
      return { id: index + 1, name, line, column, source: this.sourceOf(frame) };
    });
    const shown = frames.slice(this.top);
    this.answer(response, {
      stackFrames: shown.slice(startFrame, levels ? startFrame + levels : undefined),
      totalFrames: shown.length,
    });
  }

  protected override scopesRequest(
    response: DebugProtocol.ScopesResponse,
    { frameId }: DebugProtocol.ScopesArguments,
  ): void {
    const entry = this.stack[frameId - 1];
    if (!entry) return this.refuse(response, 'The recording has no such frame.');
    const scope = (name: string, outer: boolean): DebugProtocol.Scope[] => {
      const values = entry.frame?.variables.filter((value) => Boolean(value.outer) === outer) ?? [];
      const rows = values.map((value) => ({ value, expression: value.name }));
      return outer && rows.length === 0 ? [] : [{ name, variablesReference: this.rows.create(rows), expensive: false }];
    };
    this.answer(response, { scopes: [...scope('Locals', false), ...scope('Outer variables', true)] });
  }

  protected override variablesRequest(
    response: DebugProtocol.VariablesResponse,
    { variablesReference }: DebugProtocol.VariablesArguments,
  ): void {
    const rows = this.rows.get(variablesReference) as readonly Row[] | undefined;
    if (!rows) return this.refuse(response, 'The recording has no such variable.');
    const variables = rows.map(({ value, expression }) => ({
      name: value.key ?? value.name,
      value: value.preview,
      evaluateName: expression,
      ...this.detailsOf(value, expression),
    }));
    this.answer(response, { variables });
  }

  protected override evaluateRequest(
    response: DebugProtocol.EvaluateResponse,
    { expression, frameId = this.top + 1 }: DebugProtocol.EvaluateArguments,
  ): void {
    const frame = this.stack[frameId - 1]?.frame;
    const value = frame && recordedValueOf(frame, expression);
    if (value) this.answer(response, { result: value.preview, ...this.detailsOf(value, expression) });
    else
      this.refuse(
        response,
        'That was not recorded. A recording runs no code: ask for a variable, such as a.b[0] or d["k"].',
      );
  }

  protected override exceptionInfoRequest(response: DebugProtocol.ExceptionInfoResponse): void {
    const { type, message = '', causes = [] } = this.opened?.recording ?? {};
    const innerException = causes.map((cause) => ({ typeName: cause.type ?? undefined, message: cause.message }));
    const details = { typeName: type ?? undefined, message, innerException };
    this.answer(response, { exceptionId: type ?? 'Failure', description: message, breakMode: 'unhandled', details });
  }

  protected override sourceRequest(
    response: DebugProtocol.SourceResponse,
    request: DebugProtocol.SourceArguments,
  ): void {
    const reference = request.source?.sourceReference ?? request.sourceReference;
    const content = Object.values(this.opened?.recording.sources ?? {})[reference - 1];
    if (content === undefined) this.refuse(response, 'The recording does not hold that file.');
    else this.answer(response, { content });
  }

  protected override stepOutRequest(response: DebugProtocol.StepOutResponse): void {
    this.step(response, 1);
  }

  /** The next thing that the program did was to pass the exception to the caller. */
  protected override nextRequest(response: DebugProtocol.NextResponse): void {
    this.step(response, 1);
  }

  protected override stepInRequest(response: DebugProtocol.StepInResponse): void {
    this.step(response, -1);
  }

  protected override restartRequest(response: DebugProtocol.RestartResponse): void {
    this.sendResponse(response);
    this.stopAt(0);
  }

  protected override continueRequest(response: DebugProtocol.ContinueResponse): void {
    this.answer(response, { allThreadsContinued: true });
    this.sendEvent(new TerminatedEvent());
  }

  /** The inherited one may end the process, which is the editor's. */
  override shutdown(): void {
    this.rows.reset();
  }

  private step(response: DebugProtocol.Response, direction: 1 | -1): void {
    this.sendResponse(response);
    let next = this.top + direction;
    while (this.stack[next] && !this.stack[next]?.frame) next += direction;
    if (!this.stack[next]) this.say(`The recording has no frame further ${direction > 0 ? 'out' : 'in'}.`);
    this.stopAt(this.stack[next] ? next : this.top);
  }

  private stopAt(index: number): void {
    const first = this.stack.findIndex(({ frame }) => frame);
    this.top = Math.max(index, first);
    const text = this.opened && headlineOf(this.opened.recording);
    const why =
      this.top === first ? { reason: 'exception', description: 'Recorded failure', text } : { reason: 'step' };
    this.sendEvent({ seq: 0, type: 'event', event: 'stopped', body: { ...why, threadId, allThreadsStopped: true } });
  }

  /** The user's own file while it is as it was, so that it can be edited. Otherwise the recorded text. */
  private sourceOf(frame: RecordedFrame): DebugProtocol.Source {
    const { root = '', unchanged, recording } = this.opened ?? {};
    const [name, file] = [
      path.posix.basename(frame.path),
      this.convertDebuggerPathToClient(path.join(root, frame.path)),
    ];
    if (unchanged?.has(frame.path)) return { name, path: file };
    const sourceReference = Object.keys(recording?.sources ?? {}).indexOf(frame.path) + 1;
    return { name, path: file, sourceReference, origin: 'As it was when the program failed' };
  }

  private detailsOf(
    value: RecordedValue,
    expression?: string,
  ): Pick<DebugProtocol.Variable, 'type' | 'variablesReference' | 'presentationHint'> {
    const rows = rowsUnder({ value, expression });
    const variablesReference = rows.length > 0 ? this.rows.create(rows) : 0;
    return { type: value.type, variablesReference, presentationHint: { attributes: ['readOnly'] } };
  }

  private say(text: string): void {
    this.sendEvent(new OutputEvent(`${text}\n`, 'console'));
  }

  private answer<Response extends DebugProtocol.Response>(response: Response, body: Response['body']): void {
    this.sendResponse({ ...response, body });
  }

  private refuse(response: DebugProtocol.Response, message: string, showUser = false): void {
    this.sendResponse({ ...response, success: false, message, body: { error: { id: 1, format: message, showUser } } });
  }
}
