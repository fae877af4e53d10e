// Runs the very commands that a harness's config holds for our entries, and no one else's.
import { objectOf, textOf } from '../../connectors/dialect';
import type { ProgramLaunch } from '../../connectors/launchers/launch';
import type { EntryStatus } from '../../connectors/report';
import type { Machine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { type Ran, runProgram } from '../../core/processes/programs';
import { MCP_TOOL_NAMES, VERSION } from '../../core/product';
import { redact } from '../../core/text/redact';
import { clip, plural } from '../../core/text/text';

export interface Check {
  readonly subject: string;
  readonly ok: boolean;
  /** For a failed check, also how to mend it. */
  readonly message: string;
}

interface Probed {
  readonly name: string;
  readonly entries: readonly EntryStatus[];
  /** The command that writes the entries again. */
  readonly repair: string;
}

type Runnable = EntryStatus & { readonly run: ProgramLaunch };

const PROBE_ANSWER = 'harness-hub ok';
const PATIENCE_SECONDS = 30;
const LONGEST_CAUSE = 300;
const LIST_TOOLS = [
  {
    id: 1,
    method: 'initialize',
    params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'doctor', version: VERSION } },
  },
  { method: 'notifications/initialized' },
  { id: 2, method: 'tools/list' },
].map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);

export async function probeHarness(machine: Machine, harness: Probed): Promise<Check[]> {
  const runnable = harness.entries.filter((entry): entry is Runnable => entry.run !== undefined);
  const hooks = runnable.filter(({ kind }) => kind !== 'mcp');
  const checks = hooks.length > 0 ? [await probeHooks(machine, harness, hooks)] : [];
  for (const entry of runnable) if (entry.kind === 'mcp') checks.push(await probeServer(machine, harness, entry));
  return checks;
}

/** The probe variable makes the hub answer a hook and record nothing. */
export function probe(machine: Machine, { command, args }: ProgramLaunch, input = '{}'): Promise<Ran> {
  const env = { ...machine.env, HARNESS_HUB_PROBE: '1' };
  return runProgram(command, args, { env, input, seconds: PATIENCE_SECONDS });
}

async function probeHooks(machine: Machine, harness: Probed, hooks: readonly Runnable[]): Promise<Check> {
  for (const hook of hooks) {
    const { stdout, failure } = await probe(machine, hook.run);
    if (stdout.trim() === PROBE_ANSWER) continue;
    const what = hook.kind === 'hook' ? `The ${hook.name} hook` : `The file ${hook.name}`;
    return failed(machine, harness, `${what} (${hook.file}:${hook.line}) does not reach the hub.`, failure);
  }
  const noun = hooks.every(({ kind }) => kind === 'hook') ? 'hook' : 'file';
  return { subject: harness.name, ok: true, message: `${plural(hooks.length, noun)} ran and reached the hub.` };
}

async function probeServer(machine: Machine, harness: Probed, { run, file, line }: Runnable): Promise<Check> {
  const { stdout, failure } = await probe(machine, run, LIST_TOOLS.join(''));
  const tools = toolsIn(stdout);
  const missing = MCP_TOOL_NAMES.filter((name) => !tools.includes(name));
  if (missing.length === 0) {
    return { subject: harness.name, ok: true, message: `The MCP server lists ${plural(tools.length, 'tool')}.` };
  }
  const fault = tools.length > 0 ? `lacks ${missing.join(', ')}` : 'does not list its tools';
  return failed(machine, harness, `The MCP server (${file}:${line}) ${fault}.`, failure);
}

/** None if any line is not JSON, since a harness would choke on that too. */
function toolsIn(output: string): string[] {
  try {
    const replies = output.trim().split('\n');
    return replies.flatMap((reply) => JSON.parse(reply).result?.tools ?? []).map((tool) => textOf(objectOf(tool).name));
  } catch {
    return [];
  }
}

function failed(machine: Machine, { name, repair }: Probed, fault: string, cause: string | undefined): Check {
  const remedy = `Run \`${repair}\`; if that does not help, see ${hubPaths(machine).log}.`;
  const message = [fault, cause && clip(redact(cause), LONGEST_CAUSE), remedy].filter(Boolean).join(' ');
  return { subject: name, ok: false, message };
}
