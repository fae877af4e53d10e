import { setTimeout as delay } from 'node:timers/promises';
import { HubClient } from '../src/hookServer/client';
import { releaseIn, sessionRecords } from '../test/support/records';
import { runtimeFolder } from '../test/support/sandbox';
import { configuredHook, elapsedMs, median, report, residentMegabytes, runIn } from './measure';

const [SESSIONS, RECORDS_EACH] = [1000, 100];

/** Suggestions in a project of 100,000 records, nearly all commands, and what finding them costs a hook. */
export async function experience(sandbox) {
  await sandbox.cli(['connect', 'claude-code']);
  let seed = 1;
  const below = (limit) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const deed = () => {
    const command = `cd app && make task${below(40)} JOBS=${below(9)} 2>&1 | tail -20`;
    return below(10) === 0 ? { fails: command, output: `Error: no rule for thing-${'abcde'[below(5)]}` } : command;
  };
  const records = Array.from({ length: SESSIONS }, (_, at) => {
    const release = releaseIn(`1.${at}.0`);
    return sessionRecords(`s${at}`, 'Work', [
      ...Array.from({ length: RECORDS_EACH - 1 - release.length }, deed),
      ...release,
    ]);
  }).flat();
  await sandbox.json([
    'import',
    sandbox.write('records.jsonl', records.map((each) => JSON.stringify(each)).join('\n')),
  ]);

  const hub = new HubClient(sandbox.machine, runtimeFolder);
  await hub.stop();
  const caller = { kind: 'user', folder: sandbox.project };
  await hub.call('sessions', { caller, limit: 1 });
  const payload = JSON.stringify({
    session_id: 'busy',
    cwd: sandbox.project,
    tool_name: 'Bash',
    tool_input: { command: 'ls' },
  });
  const hook = configuredHook(sandbox, 'PostToolUse');
  const hooksUntil = async (what, isDone) => {
    const times = [];
    do times.push(await delay(10).then(() => elapsedMs(() => runIn(sandbox, hook, payload))));
    while (!isDone(times));
    report(`tool hook ${what}: median ${median(times).toFixed(1)} ms, slowest`, Math.max(...times), 'ms');
  };
  const resident = async () => residentMegabytes((await hub.running()).pid).now;
  await hooksUntil('at rest', (times) => times.length === 40);
  const before = await resident();
  for (const what of ['first', 'next']) {
    let found = [];
    const ms = elapsedMs(async () => {
      found = await hub.call('suggestions', { caller });
    });
    let isDone = false;
    await Promise.all([ms.finally(() => (isDone = true)), hooksUntil(`during the ${what} search`, () => isDone)]);
    if (!found.some(({ title }) => title.includes('deploy.sh')))
      throw new Error('The planted procedure was not found.');
    report(`${what} search for suggestions`, await ms, 'ms');
  }
  report("the hub's growth", (await resident()) - before, 'MB');
}
