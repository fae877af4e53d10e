import type { Decision } from '../../core/activity';
import { thisMachine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { projectOf } from '../../core/project';
import { SettingsFile } from '../../core/settings/settingsFile';
import { clip, oneLine } from '../../core/text/text';
import { AuditLog } from '../../guard/auditLog';
import { mayReadEntry } from '../../hookServer/calls/callers';
import { thisCaller } from '../thisHub';

interface Options {
  readonly allProjects?: boolean;
  readonly limit: number;
  readonly json?: boolean;
}

const LONGEST_CALL = 200;

/** Reads the file itself, so it needs no hub. */
export function printAuditLog({ allProjects, limit, json }: Options): void {
  const [machine, caller] = [thisMachine(), thisCaller()];
  const settings = new SettingsFile(machine);
  const { key } = projectOf(caller.folder);
  const decisions = new AuditLog(hubPaths(machine))
    .decisions()
    .filter(({ project }) => allProjects || project === key)
    .slice(-limit)
    .map((decision) => (mayReadEntry(settings, caller, decision) ? decision : { ...decision, text: undefined }));
  console.log(
    json ? JSON.stringify(decisions) : decisions.map(entryFor).join('\n') || 'The guard has stopped nothing here.',
  );
}

function entryFor({ time, verdict, by, rules, harness, tool, text = '' }: Decision): string {
  const heading = `${new Date(time).toLocaleString()}, ${harness}: ${verdict} by ${by} (${rules.join(', ') || 'its own permission request'})`;
  return `${oneLine(heading)}\n  ${clip(oneLine(`${tool?.name} ${text}`), LONGEST_CALL)}`;
}
