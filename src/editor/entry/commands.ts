import * as vscode from 'vscode';
import { TracefixError } from '../../system/errors';
import type { CommandName } from '../ids';
import type { Capture } from '../inbox/capture';
import { unmute } from '../inbox/muting';
import { showLog } from '../log';
import type { ModelRole } from '../model/connection';
import type { PanelController } from '../panel/controller';
import type { Measure } from '../review/measure';
import type { Parts } from '../services';
import { openWalkthrough } from '../walkthrough/open';
import { requireTrust } from '../workspace';
import { captureToMeasure } from './measurements';
import { showPermissions, withdrawAllPermissions } from './permissions';
import { captureFromProblem } from './problems';
import { failuresIn, nothingInTerminal, readTerminalSelection } from './terminal';
import { captureFromLog, captureFromText, pickCapture } from './text';

export type CommandRunner = (name: CommandName, args: readonly unknown[]) => Promise<void>;

type Handlers = Record<CommandName, (...args: unknown[]) => Thenable<unknown> | void>;

function selectedText(): string {
  const editor = vscode.window.activeTextEditor;
  return editor?.document.getText(editor.selection).trim() ? editor.document.getText(editor.selection) : '';
}

export function commandRunner(parts: Parts, controller: PanelController): CommandRunner {
  const { inbox, terminals, connection, consents } = parts;
  const debug = async (found: Capture | undefined | Promise<Capture | undefined>): Promise<void> => {
    const capture = await found;
    if (capture) await controller.debug(capture);
  };
  const measure = async (kind: Measure): Promise<void> => {
    const capture = await captureToMeasure(kind, terminals);
    if (capture) await controller.debug(capture, kind);
  };
  const connect = async (role: ModelRole): Promise<void> => {
    const { pickModel } = await import('../model/picker');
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
    runWithTracefix: async () => (await import('./run-with-tracefix')).runWithTracefix(terminals),
    verifyChanges: async () => {
      requireTrust();
      const captures = inbox.listedAndCleared.filter(({ cells }) => !cells);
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
    doctor: async () => (await import('../doctor/doctor')).showDoctor(parts),
    runSample: async () => (await import('../walkthrough/sample')).runSample(parts),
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
