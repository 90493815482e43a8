import * as vscode from 'vscode';
import { TracefixError } from '../../system/errors';
import type { TerminalCapture } from '../capture/terminals';
import { showDoctor } from '../doctor/doctor';
import type { CommandName } from '../ids';
import type { Capture } from '../inbox/capture';
import type { Inbox } from '../inbox/inbox';
import { unmute } from '../inbox/muting';
import { showLog } from '../log';
import type { ModelConnection, Role } from '../model/connection';
import { pickModel } from '../model/picker';
import type { PanelController } from '../panel/controller';
import type { Consents } from '../review/consents';
import type { ReadOnlyDocuments } from '../review/documents';
import type { Measure } from '../review/measure';
import { openWalkthrough } from '../walkthrough/open';
import type { Sample } from '../walkthrough/sample';
import { requireTrust } from '../workspace';
import { captureToMeasure } from './measurements';
import { showPermissions, withdrawAllPermissions } from './permissions';
import { captureFromProblem } from './problems';
import { runWithTracefix } from './run-with-tracefix';
import { failuresIn, nothingInTerminal, readTerminalSelection } from './terminal';
import { captureFromLog, captureFromText, pickCapture } from './text';

interface Services {
  readonly inbox: Inbox;
  readonly terminals: TerminalCapture;
  readonly controller: PanelController;
  readonly connection: ModelConnection;
  readonly consents: Consents;
  readonly documents: ReadOnlyDocuments;
  readonly sample: Sample;
}

export type CommandRunner = (name: CommandName, args: readonly unknown[]) => Promise<void>;

type Handlers = Record<CommandName, (...args: unknown[]) => Thenable<unknown> | void>;

function selectedText(): string {
  const editor = vscode.window.activeTextEditor;
  return editor?.document.getText(editor.selection).trim() ? editor.document.getText(editor.selection) : '';
}

export function commandRunner({
  inbox,
  terminals,
  controller,
  connection,
  consents,
  documents,
  sample,
}: Services): CommandRunner {
  const debug = async (found: Capture | undefined | Promise<Capture | undefined>): Promise<void> => {
    const capture = await found;
    if (capture) await controller.debug(capture);
  };
  const measure = async (kind: Measure): Promise<void> => {
    const capture = await captureToMeasure(kind, terminals);
    if (capture) await controller.debug(capture, kind);
  };
  const connect = async (role: Role): Promise<void> => {
    if (await pickModel(connection, role)) controller.modelConnected();
  };
  // Anyone can call a command, so its arguments are checked here.
  const handlers: Handlers = {
    debug: () => {
      const [latest] = inbox.entries;
      if (latest) return debug(latest.capture);
      return selectedText() ? handlers.debugSelection() : controller.openBox('paste');
    },
    debugTerminal: (clicked) => {
      const terminal = vscode.window.terminals.find((open) => open === clicked) ?? vscode.window.activeTerminal;
      const failures = terminal ? failuresIn(terminal, terminals, inbox) : [];
      if (failures.length > 0) return debug(pickCapture(failures, 'Which failure?'));
      return controller.tell(nothingInTerminal(terminal, terminals));
    },
    debugTerminalSelection: async () =>
      debug(captureFromText(await readTerminalSelection(), 'Terminal selection', inbox)),
    debugSelection: () => debug(captureFromText(selectedText(), 'Selected text', inbox)),
    debugLogFile: async (clicked) => {
      const uri =
        clicked instanceof vscode.Uri ? clicked : (await vscode.window.showOpenDialog({ title: 'Log file' }))?.[0];
      return debug(uri && captureFromLog(uri, inbox));
    },
    debugEntry: (id) => debug(inbox.find(id)?.capture),
    debugProblem: (uri, problem) =>
      uri instanceof vscode.Uri && problem instanceof vscode.Diagnostic
        ? debug(captureFromProblem(uri, problem))
        : undefined,
    paste: () => controller.openBox('paste'),
    describe: () => controller.openBox('describe'),
    stepIntoCrash: () => controller.stepIntoCrash(),
    findHang: () => measure('hang'),
    profileCpu: () => measure('cpu'),
    profileMemory: () => measure('memory'),
    runWithTracefix: () => runWithTracefix(terminals),
    verifyChanges: async () => {
      requireTrust();
      const captures = [...inbox.entries.map(({ capture }) => capture), ...inbox.cleared].filter(({ cells }) => !cells);
      if (captures.length === 0) {
        throw new TracefixError(
          'no-capture',
          'No failure has been captured to test your changes against.',
          'Run the failing command in a terminal before you change the code.',
        );
      }
      const capture = await pickCapture(captures, 'Which failure should your changes fix?');
      if (capture) await controller.debug(capture, 'ownChanges');
    },
    connectModel: () => connect('model'),
    connectExpert: () => connect('expert'),
    doctor: () => showDoctor({ connection, terminals, documents }),
    runSample: () => sample.run(),
    getStarted: openWalkthrough,
    showLog,
    clearFailures: () => void inbox.remove(() => true),
    unmute: () => unmute(inbox),
    permissions: showPermissions,
    forgetConsents: async () => {
      await Promise.all([consents.forgetAll(), withdrawAllPermissions()]);
      await controller.tell({
        message: 'Tracefix will ask again before it runs any command in this workspace.',
        actions: [],
      });
    },
  };
  return (name, args) => controller.attempt(() => handlers[name](...args));
}
