import * as vscode from 'vscode';
import { ok, problemFrom, renderFindings, warning, type DoctorFinding } from '../../engine/api';
import { examine } from '../../engine/api/doctor';
import { forEditor } from '../../system/advice';
import type { TerminalCapture } from '../capture/terminals';
import { debugpyOptions } from '../debugger/debugpy';
import { withCancel } from '../model/progress';
import { findPython } from '../recipes/interpreter';
import type { Parts } from '../services';
import { readSetting } from '../settings';
import { rootHolding, uriOf, workspaceRoots } from '../workspace';

/** Shows the doctor's report on the folder of the active file, or else the first one. */
export async function showDoctor({ connection, terminals, documents }: Parts): Promise<void> {
  const active = vscode.window.activeTextEditor?.document.uri;
  const root = (active?.scheme === 'file' && rootHolding(active.fsPath)) || workspaceRoots()[0];
  const { isTrusted } = vscode.workspace;
  const findings = examineTerminals(terminals);
  let suite: string | undefined;
  try {
    suite = readSetting('testCommand', root ? uriOf(root, '') : undefined);
  } catch (error) {
    findings.push(problemFrom('config', error));
  }
  const found = await withCancel('Tracefix is checking your setup', async (signal) => {
    const python = root && isTrusted ? await findPython(undefined, root) : undefined;
    const debugpyExtensions = debugpyOptions().extensionFolders;
    return examine({ root, isTrusted, python, suite, debugpyExtensions, connect: () => connection.open() }, signal);
  });
  if (!found) return;
  const all = [...findings, ...found].map((finding) =>
    finding.status === 'ok' ? finding : { ...finding, remedy: forEditor(finding.remedy) },
  );
  await documents.showText('Tracefix Doctor.txt', renderFindings(all, { columns: 96 }));
}

function examineTerminals(capture: TerminalCapture): DoctorFinding[] {
  const open = vscode.window.terminals.filter(({ exitStatus }) => exitStatus === undefined);
  const names = (isSeen: boolean): string =>
    open.flatMap((terminal) => (capture.canSee(terminal) === isSeen ? [`"${terminal.name}"`] : [])).join(', ');
  const [seen, unseen] = [names(true), names(false)];
  const findings = seen ? [ok('terminals', `Tracefix sees failures in ${seen}.`)] : [];
  if (vscode.workspace.getConfiguration('terminal.integrated').get('shellIntegration.enabled') === false) {
    const remedy = 'Turn on terminal.integrated.shellIntegration.enabled, and open a new terminal.';
    findings.push(
      warning(
        'terminals',
        `Shell integration is off, so new terminals are not visible${unseen && `, nor is ${unseen}`}.`,
        remedy,
      ),
    );
  } else if (unseen) {
    const remedy =
      'Use bash, zsh, fish or PowerShell, or start the program with "Run with Tracefix". A new terminal needs a few seconds.';
    findings.push(warning('terminals', `Tracefix cannot see ${unseen}: shell integration is missing there.`, remedy));
  }
  return findings.length > 0
    ? findings
    : [ok('terminals', 'No terminal is open. Tracefix sees any that has shell integration.')];
}
