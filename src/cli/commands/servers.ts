import { Connectors } from '../../connectors/connectors';
import type { ServerCopy } from '../../connectors/servers/inventory';
import { thisMachine } from '../../core/machine';
import { projectOf } from '../../core/project';
import { oneLine } from '../../core/text/text';
import { type ChangeOptions, planAsData, printPlan } from './plans';

interface CopyOptions extends ChangeOptions {
  readonly from?: string;
  readonly project?: boolean;
  readonly replace?: boolean;
  readonly allTools?: boolean;
}

export function listServers({ json }: { json?: boolean }): void {
  const inventory = new Connectors(thisMachine()).servers([projectOf(process.cwd()).root]);
  if (json) {
    console.log(JSON.stringify(inventory));
    return;
  }
  if (inventory.servers.length === 0) console.log('No harness has an MCP server of yours.');
  for (const { name, copies, differences } of inventory.servers) {
    console.log(oneLine(differences.length > 0 ? `${name} (copies differ in ${differences.join(', ')})` : name));
    for (const copy of copies) console.log(`  ${oneLine(lineFor(copy))}`);
  }
  for (const { message } of inventory.unreadable) console.error(`harness-hub: Not read: ${oneLine(message)}`);
}

export function copyServer(name: string, to: readonly string[], options: CopyOptions): void {
  const { from, project, replace, allTools, dryRun = false, json } = options;
  const connectors = new Connectors(thisMachine());
  const { root } = projectOf(process.cwd());
  const source = from ? { harness: from } : undefined;
  const request = { name, to, from: source, projects: [root], into: project ? root : undefined, replace, allTools };
  const plan = dryRun ? connectors.planCopyServer(request) : connectors.copyServer(request);
  const changed = dryRun ? 'copying would add this, shown with its values hidden' : 'copied';
  if (json) console.log(JSON.stringify({ dryRun, ...planAsData(plan) }));
  else printPlan(`${oneLine(name)}: ${plan.changes.length > 0 ? changed : 'already there'}`, plan, options);
}

function lineFor({ harness, project, enabled, transport, runs, sets, file, line }: ServerCopy): string {
  const marks = [transport, project && 'this project', !enabled && 'off'].filter(Boolean).join(', ');
  return `${harness} (${marks}): ${runs}${sets.length > 0 ? ` with ${sets.join(', ')}` : ''} [${file}:${line}]`;
}
