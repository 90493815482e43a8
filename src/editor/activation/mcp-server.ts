import * as vscode from 'vscode';
import { version } from '../../../package.json';
import { mcpProviderId } from '../ids';
import type { Services } from '../services';
import type { FirstUse } from './first-use';

/** Offers `tracefix mcp` to the editor, which starts it when its chat needs it. */
export function registerMcpServer(script: string, services: FirstUse<Services>): vscode.Disposable[] {
  const changed = new vscode.EventEmitter<void>();
  const define = (): vscode.McpStdioServerDefinition[] => {
    const folder = vscode.workspace.workspaceFolders?.find(({ uri }) => uri.scheme === 'file');
    // The server runs the project's code.
    if (!folder || !vscode.workspace.isTrusted) return [];
    const env = { ELECTRON_RUN_AS_NODE: '1' };
    const server = new vscode.McpStdioServerDefinition('Tracefix', process.execPath, [script, 'mcp'], env, version);
    server.cwd = folder.uri;
    return [server];
  };
  return [
    changed,
    vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    vscode.lm.registerMcpServerDefinitionProvider(mcpProviderId, {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: define,
      // The editor stores what is provided, so the keys are added only now, as it starts the server.
      async resolveMcpServerDefinition() {
        const [server] = define();
        if (server) Object.assign(server.env, await (await services.get()).connection.handOver());
        return server;
      },
    }),
  ];
}
