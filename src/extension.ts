import { join } from 'node:path';
import * as vscode from 'vscode';
import { type Machine, thisMachine } from './core/machine';
import { isInside } from './core/project';
import { EmbeddedHub } from './hookServer/ownership/embedded';
import { agentCommands } from './views/agents/agentCommands';
import { Agents } from './views/agents/agents';
import { AgentsView } from './views/agents/agentsView';
import { FileMarks } from './views/agents/fileMarks';
import { messageCommands } from './views/agents/messageCommands';
import { announceMessages } from './views/agents/messageToasts';
import { workerCommands } from './views/agents/workerCommands';
import { createApi } from './views/api/createApi';
import type { HarnessHubApi } from './views/api/declarations';
import { type Context, createContext } from './views/context';
import { approvalCommands } from './views/guard/approvalCommands';
import { guardCommands } from './views/guard/guardCommands';
import { QuestionToasts } from './views/guard/questionToasts';
import { handoffCommands } from './views/handoff/handoffCommands';
import { harnessCommands } from './views/harnesses/harnessCommands';
import { createHarnessesView } from './views/harnesses/harnessesView';
import { projectCommands } from './views/harnesses/projectCommands';
import { hubCommands } from './views/hubCommands';
import { instructionCommands } from './views/instructions/instructionCommands';
import { provideMcpServer } from './views/mcpProvider';
import { importCommands } from './views/memory/importCommands';
import { createMemoryControls } from './views/memory/memoryControls';
import { MemoryLink } from './views/memory/memoryLink';
import { Announcer } from './views/notices/announcer';
import { createServersView } from './views/servers/serversView';
import { sharingCommands } from './views/servers/sharingCommands';
import { draftCommands } from './views/skills/draftCommands';
import { suggestionCommands } from './views/skills/suggestionCommands';
import { createStatusBarItem } from './views/statusBar';
import { publishCommands } from './views/team/publishCommands';
import { reviewCommands } from './views/team/reviewCommands';
import { Team } from './views/team/team';
import { teamCommands } from './views/team/teamCommands';
import { announceAssets } from './views/team/teamToasts';
import { createTimeline } from './views/timeline/timeline';
import { registerCommands } from './views/ui/commands';
import { literal } from './views/ui/literal';
import { showFailure } from './views/ui/messages';

let hub: EmbeddedHub | undefined;

/** Only registers things. The hub and all work on config files run in threads, which start once it has returned. */
export function activate(extension: vscode.ExtensionContext): HarnessHubApi {
  const machine = thisMachine();
  requireScratchHome(extension, machine);
  try {
    const context = createContext(extension, machine);
    const memory = new MemoryLink(context);
    const agents = new Agents(context);
    const team = new Team(context);
    extension.subscriptions.push(
      memory,
      agents,
      team,
      registerCommands({
        ...harnessCommands(context),
        ...projectCommands(context),
        ...sharingCommands(context),
        ...instructionCommands(context),
        ...importCommands(context),
        ...agentCommands(agents, memory),
        ...messageCommands(context, agents),
        ...workerCommands(context, agents),
        ...handoffCommands(context, agents, memory),
        ...approvalCommands(context, agents),
        ...guardCommands(context),
        ...suggestionCommands(context, memory),
        ...draftCommands(context),
        ...teamCommands(team),
        ...reviewCommands(context, team),
        ...publishCommands(context, team),
        ...hubCommands(context),
      }),
      createHarnessesView(context),
      new AgentsView(agents, memory),
      new FileMarks(agents),
      announceMessages(context, agents),
      createTimeline(context, agents, memory),
      createServersView(context, team),
      announceAssets(context, team),
      createMemoryControls(context, memory),
      provideMcpServer(context),
      createStatusBarItem(context, agents),
      new QuestionToasts(context, agents),
      new Announcer(context),
    );
    const starting = setImmediate(startThreads, context);
    extension.subscriptions.push({ dispose: () => clearImmediate(starting) });
    return createApi(context, agents);
  } catch (error) {
    // VS Code itself tells the user nothing when activation fails.
    void showFailure(error, 'Harness Hub could not start');
    throw error;
  }
}

export async function deactivate(): Promise<void> {
  await hub?.dispose();
}

function startThreads({ runtimeFolder, wiring }: Context): void {
  hub = new EmbeddedHub(runtimeFolder, (error) => void showFailure(error, 'The hub stopped'));
  wiring.call('installRuntime').catch((error) => showFailure(error, 'Harness Hub could not start'));
}

/** Starting installs the code that every hook runs, so work in progress must not start in a contributor's own home. */
function requireScratchHome({ extensionMode, extensionPath }: vscode.ExtensionContext, { home }: Machine): void {
  const scratch = join(extensionPath, '.scratch');
  if (extensionMode !== vscode.ExtensionMode.Development || isInside(scratch, home)) return;
  const refusal = `Harness Hub did not start: run from a checkout, it needs HOME to be in ${scratch}, and not ${home}.`;
  // Not showFailure, which writes to the log in that home.
  void vscode.window.showErrorMessage(literal(refusal), 'OK');
  throw new Error(refusal);
}
