import * as vscode from 'vscode';
import { serverLaunch } from '../connectors/launchers/launch';
import { MCP_SERVER_NAME, VERSION } from '../core/product';
import type { Context } from './context';
import { trustedRoots } from './ui/folders';

const HARNESS = 'vscode';
/** With its `copilot` source on, the editor itself reads the config file that holds our server. */
const DISCOVERY = 'chat.mcp.discovery.enabled';

/** Gives the editor's own agent our MCP server, for as long as the user has that harness connected. */
export function provideMcpServer(context: Context): vscode.Disposable {
  // A fork may lack the API, and its agent is a harness of its own, with its own config.
  const isVsCode = /^(?:vscode|code-)/.test(vscode.env.uriScheme);
  if (!isVsCode || !vscode.lm?.registerMcpServerDefinitionProvider) return vscode.Disposable.from();

  const changed = new vscode.EventEmitter<void>();
  let definitions: vscode.McpStdioServerDefinition[] = [];
  const update = (): void => {
    const wanted = definitionsFor(context);
    if (JSON.stringify(wanted) === JSON.stringify(definitions)) return;
    definitions = wanted;
    changed.fire();
  };
  return vscode.Disposable.from(
    vscode.lm.registerMcpServerDefinitionProvider('harnessHub.server', {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: () => definitions,
    }),
    context.monitor.onDidChange(update),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(DISCOVERY) && update()),
    changed,
  );
}

function definitionsFor({ machine, monitor }: Context): vscode.McpStdioServerDefinition[] {
  const { state, entries = [] } = monitor.survey?.harnesses.find(({ id }) => id === HARNESS) ?? {};
  const discovery = vscode.workspace.getConfiguration().get<{ copilot?: boolean }>(DISCOVERY);
  const isDiscovered = discovery?.copilot && entries.some(({ kind }) => kind === 'mcp');
  if ((state !== 'connected' && state !== 'drifted') || isDiscovered) return [];
  const { command, args } = serverLaunch(machine, HARNESS);
  // The name is that of the config's entry, since of two servers with one name the editor keeps one.
  const definition = new vscode.McpStdioServerDefinition(MCP_SERVER_NAME, command, [...args], {}, VERSION);
  const [root] = trustedRoots();
  if (root) definition.cwd = vscode.Uri.file(root);
  return [definition];
}
