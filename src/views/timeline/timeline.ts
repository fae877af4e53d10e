import * as vscode from 'vscode';
import type { Agents } from '../agents/agents';
import { placeOf, storedSession } from '../agents/sessionMemory';
import type { Context } from '../context';
import { type Item, uriOf } from '../memory/items';
import type { MemoryLink } from '../memory/memoryLink';
import { registerCommands } from '../ui/commands';
import { revealed } from '../ui/literal';
import { facts } from '../ui/words';
import { fileOf, type Plotted } from './plot';
import { TimelinePanel, type TimelineSources } from './timelinePanel';

const VIEW_TYPE = 'harnessHub.timeline';

/** The window's one timeline. Nothing is read or drawn until it is opened, or comes back with a reloaded window. */
export function createTimeline(context: Context, agents: Agents, memory: MemoryLink): vscode.Disposable {
  const sources: TimelineSources = {
    agents,
    memory,
    folder: vscode.Uri.file(context.webviewFolder),
    open: async (plotted, what) => {
      const file = fileOf(plotted.event);
      const uri =
        what === 'openFile' ? file && vscode.Uri.file(file) : await recordOf(context, agents, memory, plotted);
      if (uri) await vscode.commands.executeCommand('vscode.open', uri, vscode.ViewColumn.Beside);
    },
  };
  let current: TimelinePanel | undefined;
  const adopt = (panel: vscode.WebviewPanel): void => {
    current?.panel.dispose();
    current = new TimelinePanel(panel, sources);
    panel.onDidDispose(() => {
      current = undefined;
    });
  };
  return vscode.Disposable.from(
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, { deserializeWebviewPanel: async (panel) => adopt(panel) }),
    registerCommands({
      openTimeline: () =>
        current
          ? current.panel.reveal()
          : adopt(vscode.window.createWebviewPanel(VIEW_TYPE, 'Agent Timeline', vscode.ViewColumn.Active)),
    }),
  );
}

/** What memory holds of a mark, else what the hub still knows of it. */
async function recordOf(
  { documents }: Context,
  agents: Agents,
  memory: MemoryLink,
  plotted: Plotted,
): Promise<vscode.Uri> {
  const item = await itemOf(memory, plotted);
  if (item) return uriOf(item);
  const { mark, event } = plotted;
  const message = event.kind === 'message' ? agents.messages.find(({ id }) => id === event.message) : undefined;
  const parties = event.kind === 'message' && `${event.from.name} to ${event.to.name}`;
  const heading = facts(mark.label, parties, new Date(mark.time).toLocaleString());
  return documents.addPlain('Event', `${heading}\n\n${message ? revealed(message.text) : mark.text}\n`);
}

async function itemOf(memory: MemoryLink, { mark, event }: Plotted): Promise<Item | undefined> {
  const place = placeOf(event.project);
  if (!place) return undefined;
  if (mark.kind === 'recall') {
    const session = await storedSession(memory, place, event);
    return session && { ...session, kind: 'injected' };
  }
  const kind = mark.kind === 'prompt' || mark.kind === 'answer' ? mark.kind : 'tool';
  return 'record' in event && event.record ? { ...place, kind, id: event.record } : undefined;
}
