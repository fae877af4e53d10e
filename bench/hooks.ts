import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { bareNodeIn, configuredHook, race, report, residentMegabytes, runIn } from './measure';
import { peerFolder } from './peers';

const COMMANDS = [
  'npm test 2>&1 | tail -40',
  'git status --short',
  'rg -n "retry" src',
  'cargo build --release',
  'ls -la',
];

/** A whole hook through the shell, as Claude Code runs it, against cc-safety-net's. */
export async function hooks(sandbox) {
  await sandbox.cli(['connect', 'claude-code']);
  const contenders = hookRace(sandbox);
  const ms = await race(
    {
      ...contenders,
      shell: () => runIn(sandbox, ['/bin/sh', '-c', ':']),
      node: bareNodeIn(sandbox),
    },
    100,
  );
  if ((await sandbox.records()).length < 200) throw new Error('The hooks that were timed did not store their events.');

  report('bare Node start', ms.node, 'ms');
  report('sh -c alone', ms.shell, 'ms');
  report('cc-safety-net, before a tool', ms.peer, 'ms');
  report('ours, before a tool', ms.before, 'ms');
  report('ours, after a tool, storing 1 KB of output', ms.after, 'ms');
  report('ours, after a tool, storing from 1 MB of output', ms.large, 'ms');
  report('lead before a tool', ms.peer / ms.before, 'times', { atLeast: 10 });
  report('lead after a tool', ms.peer / ms.after, 'times', { atLeast: 10 });

  await sandbox.cli(['stop']);
  const cold = await race({ hook: () => contenders.before(0), stop: () => sandbox.cli(['stop']) }, 5);
  report('a hook that has to start the hub', cold.hook, 'ms');

  for (let round = 0; round < 200; round++) contenders.after(round);
  await delay(3000);
  const { hub } = await sandbox.json(['status']);
  report('idle headless hub, after 200 events', residentMegabytes(hub.pid).now, 'MB', { atMost: 80 });
}

/** The hooks to time, each as a function of the round. */
export function hookRace(sandbox) {
  const peer = join(peerFolder('cc-safety-net'), 'node_modules/cc-safety-net/dist/bin/cc-safety-net.js');
  const payload = (event, round, output = undefined) =>
    JSON.stringify({
      session_id: 'bench',
      cwd: sandbox.project,
      hook_event_name: event,
      tool_name: 'Bash',
      tool_input: { command: COMMANDS[round % COMMANDS.length] },
      tool_response: output && { stdout: output },
    });
  const [before, after] = [configuredHook(sandbox, 'PreToolUse'), configuredHook(sandbox, 'PostToolUse')];
  const [small, large] = [30, 30_000].map((lines) => 'PASS src/billing/invoice.test.ts (12 tests)\n'.repeat(lines));

  return {
    peer: (round) =>
      runIn(sandbox, ['/bin/sh', '-c', `node '${peer}' hook --coding-cli`], payload('PreToolUse', round)),
    before: (round) => runIn(sandbox, before, payload('PreToolUse', round)),
    after: (round) => runIn(sandbox, after, payload('PostToolUse', round, small)),
    large: (round) => runIn(sandbox, after, payload('PostToolUse', round, large)),
  };
}
