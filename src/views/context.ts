import type * as vscode from 'vscode';
import type { Machine } from '../core/machine';
import { type HubPaths, hubPaths } from '../core/paths';
import { HubClient } from '../hookServer/client';
import { Monitor } from './monitor';
import { ReadOnlyDocuments } from './ui/documents';
import { Wiring } from './wiring/wiring';

/** What the views and commands of one window share. */
export interface Context {
  readonly machine: Machine;
  readonly paths: HubPaths;
  readonly runtimeFolder: string;
  readonly webviewFolder: string;
  readonly hub: HubClient;
  readonly wiring: Wiring;
  readonly monitor: Monitor;
  readonly documents: ReadOnlyDocuments;
}

export function createContext(extension: vscode.ExtensionContext, machine: Machine): Context {
  const runtimeFolder = extension.asAbsolutePath('dist/runtime');
  const wiring = new Wiring(extension.asAbsolutePath('dist/wiringThread.cjs'), runtimeFolder);
  const monitor = new Monitor(wiring);
  const documents = new ReadOnlyDocuments();
  extension.subscriptions.push(monitor, wiring, documents);
  const webviewFolder = extension.asAbsolutePath('dist/webview');
  const hub = new HubClient(machine, runtimeFolder);
  return { machine, paths: hubPaths(machine), runtimeFolder, webviewFolder, hub, wiring, monitor, documents };
}
