import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Finding } from '../../core/findings';
import type { Machine } from '../../core/machine';
import { projectOf } from '../../core/project';
import { SettingsFile } from '../../core/settings/settingsFile';
import { createJudge } from '../../hookServer/hooks/createJudge';

const PATIENCE_MS = 10_000;

/** What the guard finds in a command. With no root it is judged in a folder that does not exist, so no project is read. */
export async function checkCommand(
  machine: Machine,
  command: string,
  root: string | undefined,
): Promise<{ findings: Finding[]; isEnabled: boolean }> {
  const cwd = root ?? join(machine.home, `project-${randomUUID().slice(0, 8)}`);
  const project = root ? projectOf(root) : { key: cwd, root: cwd };
  const { guard } = new SettingsFile(machine).inForce(cwd, project);
  const call = { tool: { kind: 'shell', name: 'shell', command, input: { command } }, cwd, project, env: {} } as const;
  const findings = await createJudge(machine).findingsOn(call, guard, Date.now() + PATIENCE_MS);
  return { findings, isEnabled: guard.enabled };
}
