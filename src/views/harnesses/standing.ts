import type * as vscode from 'vscode';
import { age } from '../../core/text/text';
import { ICONS } from '../ui/rows';
import type { SurveyedHarness } from '../wiring/survey';

/** How a harness stands, in the words that the tree, the pickers and the status bar share. */
export function standingOf(harness: SurveyedHarness): { readonly text: string; readonly icon: vscode.ThemeIcon } {
  const { state, pendingTrust, switchedOff, lastEvent, name } = harness;
  const last = lastEvent ? `, last hook ${age(lastEvent)}` : '';
  if (state === 'unreadable') return { text: `config cannot be used${last}`, icon: ICONS.error };
  if (state === 'drifted') return { text: `entries changed${last}`, icon: ICONS.warning };
  if (state !== 'connected') return { text: 'not connected', icon: ICONS.off };
  if (switchedOff) return { text: `hooks are switched off${last}`, icon: ICONS.warning };
  if (pendingTrust) return { text: `waiting for your approval in ${name}${last}`, icon: ICONS.waiting };
  if (lastEvent) return { text: `seen working ${age(lastEvent)}`, icon: ICONS.good };
  const { hasHooks, userStep } = harness.profile;
  // Nothing will ever fire to show that such a harness works, or that its step was taken.
  if (!hasHooks) return { text: 'connected through MCP only', icon: ICONS.ready };
  if (userStep) return { text: 'connected, one step left to you', icon: ICONS.waiting };
  return { text: 'connected, no hook fired yet', icon: ICONS.ready };
}

/** What only the user can do to make a connected harness work. */
export function stepsLeft(harness: SurveyedHarness): string[] {
  return [harness.switchedOff, harness.pendingTrust ?? harness.profile.userStep].flatMap((step) => step ?? []);
}

/** One that the user uninstalled is connected again only by name. */
export function isAwaited(harness: SurveyedHarness): boolean {
  return APPLIES.connect(harness) && !harness.uninstalledByUser;
}

/** Which harnesses each command applies to. A row offers exactly the commands that would accept it. */
export const APPLIES = {
  connect: ({ state }) => state === 'detected' || state === 'unreadable',
  update: ({ state, updateAvailable }) => state === 'connected' && updateAvailable,
  repair: ({ state }) => state === 'drifted',
  preview: ({ state, updateAvailable }) => state === 'detected' || state === 'drifted' || updateAvailable,
  uninstall: ({ state }) => state !== 'detected',
} satisfies Record<string, (harness: SurveyedHarness) => boolean>;
