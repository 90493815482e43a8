const vscode = require('vscode');

exports.activate = (context) => {
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory('debugpy', {
      createDebugAdapterDescriptor: () =>
        new vscode.DebugAdapterExecutable(process.env.TRACEFIX_TEST_PYTHON, ['-m', 'debugpy.adapter']),
    }),
  );
};
