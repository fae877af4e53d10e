import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { MemoryState } from '../../hookServer/errands/memorySwitches';
import type { Context } from '../context';
import { setContext } from '../ui/commands';
import { literal } from '../ui/literal';

/** A setting that holds memory back in this window. */
export interface Restriction {
  readonly kind: 'paused' | 'off' | 'limited';
  readonly label: string;
  /** The open folder that it affects, if there is one. */
  readonly root?: string;
  readonly harnesses?: readonly string[];
}

const EVERYWHERE = 'Capture is paused everywhere';

export function restrictionsOf(state: MemoryState | undefined): Restriction[] {
  if (!state) return [];
  const { isPausedEverywhere, projects } = state;
  if (projects.length === 0) return isPausedEverywhere ? [{ kind: 'paused', label: EVERYWHERE }] : [];
  return projects.flatMap(({ root, enabled, capture, pausedFolders, harnesses }): Restriction[] => {
    if (!enabled) return [{ kind: 'off', root, label: `Memory is turned off in ${basename(root)}` }];
    const pauses = (capture ? pausedFolders : [root]).map((folder): Restriction => {
      const label = isPausedEverywhere && !capture ? EVERYWHERE : `Capture is paused in ${basename(folder)}`;
      return { kind: 'paused', root, label };
    });
    const label = 'Limited to chosen harnesses';
    return harnesses ? [...pauses, { kind: 'limited', root, label, harnesses }] : pauses;
  });
}

/** Shows for as long as anything in this window goes uncaptured, so that a pause is not forgotten. */
export function createPausedItem({ monitor }: Context): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('paused', vscode.StatusBarAlignment.Left);
  item.name = 'Harness Hub Capture';
  item.text = '$(debug-pause) Capture paused';
  item.command = 'harnessHub.resumeCapture';
  const listener = monitor.onDidChange(() => {
    const pauses = restrictionsOf(monitor.survey?.memory).filter(({ kind }) => kind === 'paused');
    item.tooltip = [...new Set(pauses.map(({ label }) => literal(label)))].join('\n');
    if (pauses.length > 0) item.show();
    else item.hide();
    setContext('capturePaused', pauses.length > 0);
  });
  return vscode.Disposable.from(item, listener);
}
