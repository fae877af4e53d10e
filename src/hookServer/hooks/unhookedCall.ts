import type { Patience } from '../../core/patience';
import { projectOf } from '../../core/project';
import type { SettingsFile } from '../../core/settings/settingsFile';
import type { Case } from '../../guard/guard';
import type { UnhookedCall } from '../api';

/** The call waits in our own hands, so only the user's own setting need end the wait. */
export const UNHOOKED_PATIENCE_MS = 300_000;

/** A call that no hook announces, as the guard takes it. There is no dialog to open. */
export function caseOf(
  { tool, cwd, via, disable }: UnhookedCall,
  id: string,
  settings: SettingsFile,
  patience: Patience,
): Case {
  const project = projectOf(cwd);
  return {
    event: { kind: 'before-tool', id, harness: via, session: '', cwd, time: Date.now(), can: ['deny'], tool },
    project,
    env: {},
    settings: settings.inForce(cwd, project, disable).guard,
    patience,
  };
}
