const net = require('node:net');
const readline = require('node:readline');
const vscode = require('vscode');

const executions = new WeakMap();

function executionsOf(terminal) {
  if (!executions.has(terminal)) executions.set(terminal, { started: 0, exitCodes: [] });
  return executions.get(terminal);
}

const methods = {
  isActive: (id) => vscode.extensions.getExtension(id)?.isActive ?? false,
  activeFile: () => vscode.window.tabGroups.activeTabGroup.activeTab?.input?.uri?.fsPath,
  async activeTerminal() {
    const terminal = vscode.window.activeTerminal;
    return (
      terminal && { id: await terminal.processId, integrated: !!terminal.shellIntegration, ...executionsOf(terminal) }
    );
  },
  focusTerminal: () => vscode.window.activeTerminal.show(),
  async setSettings(values) {
    for (const [name, value] of Object.entries(values)) {
      await vscode.workspace.getConfiguration().update(name, value ?? undefined, vscode.ConfigurationTarget.Global);
    }
  },
};

exports.activate = (context) => {
  const socket = net.connect(process.env.TRACEFIX_TEST_DRIVER);
  const reply = (message) => socket.write(`${JSON.stringify(message)}\n`);
  readline
    .createInterface({ input: socket })
    .on('error', () => socket.destroy())
    .on('line', async (line) => {
      const { id, method, argument } = JSON.parse(line);
      try {
        reply({ id, result: await methods[method](argument) });
      } catch (error) {
        reply({ id, error: String(error) });
      }
    });
  context.subscriptions.push(
    vscode.window.onDidStartTerminalShellExecution(({ terminal }) => executionsOf(terminal).started++),
    vscode.window.onDidEndTerminalShellExecution(({ terminal, exitCode }) =>
      executionsOf(terminal).exitCodes.push(exitCode),
    ),
    { dispose: () => socket.destroy() },
  );
};
