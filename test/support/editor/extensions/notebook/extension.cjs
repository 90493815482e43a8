const { spawn } = require('node:child_process');
const path = require('node:path');
const readline = require('node:readline');
const vscode = require('vscode');

const { NotebookCellOutput, NotebookCellOutputItem } = vscode;

function startKernel(folder) {
  const child = spawn(process.env.TRACEFIX_TEST_PYTHON, [path.join(__dirname, 'kernel.py')], {
    cwd: folder,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const results = readline.createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async run(code) {
      child.stdin.write(`${JSON.stringify(code)}\n`);
      const { value, done } = await results.next();
      if (done) throw new Error('IPython has ended. "npm test" installs it.');
      return JSON.parse(value);
    },
    dispose: () => child.kill(),
  };
}

function errorOutput(error) {
  const item = NotebookCellOutputItem.error({
    name: error.ename,
    message: error.evalue,
    stack: error.traceback.join('\n'),
  });
  return new NotebookCellOutput([item], { outputType: 'error', originalError: { output_type: 'error', ...error } });
}

async function execute(execution, kernel) {
  execution.start(Date.now());
  await execution.clearOutput();
  const { count, printed, error } = await kernel.run(execution.cell.document.getText());
  execution.executionOrder = count;
  if (printed) {
    await execution.appendOutput(
      new NotebookCellOutput([NotebookCellOutputItem.stdout(printed)], { outputType: 'stream' }),
    );
  }
  if (error) await execution.appendOutput(errorOutput(error));
  execution.end(!error, Date.now());
  return !error;
}

exports.activate = (context) => {
  const kernels = new WeakMap();
  const controller = vscode.notebooks.createNotebookController('ipython', 'jupyter-notebook', 'IPython');
  controller.supportedLanguages = ['python'];
  controller.supportsExecutionOrder = true;
  controller.executeHandler = async (cells, notebook) => {
    if (!kernels.has(notebook)) {
      kernels.set(notebook, startKernel(path.dirname(notebook.uri.fsPath)));
      context.subscriptions.push(kernels.get(notebook));
    }
    // As in Jupyter, an error cancels the cells that were queued behind it.
    let passed = true;
    for (const execution of cells.map((cell) => controller.createNotebookCellExecution(cell))) {
      if (passed) passed = await execute(execution, kernels.get(notebook));
      else execution.end(undefined);
    }
  };
  // A preferred kernel runs without the picker.
  const prefer = (notebook) => controller.updateNotebookAffinity(notebook, vscode.NotebookControllerAffinity.Preferred);
  vscode.workspace.notebookDocuments.forEach(prefer);
  context.subscriptions.push(controller, vscode.workspace.onDidOpenNotebookDocument(prefer));
};
