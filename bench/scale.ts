import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { HubClient } from '../src/hookServer/client';
import { connectMcp } from '../test/support/mcp';
import { runtimeFolder } from '../test/support/sandbox';
import { queries, records } from './corpus';
import { Fts5 } from './fts5';
import {
  bareNodeIn,
  configuredHook,
  elapsedMs,
  median,
  race,
  report,
  reportInStarts,
  residentMegabytes,
  runIn,
} from './measure';

const GOALS = {
  10000: {},
  100000: { lead: 10, promptHook: 0.6, megabytes: 160 },
  1000000: { lead: 10, megabytes: 450, coldStart: 30 },
};

/** One project, grown to each size in turn. */
export async function scale(sandbox, { sizes = Object.keys(GOALS).join() }) {
  await sandbox.cli(['connect', 'claude-code']);
  const bench = new Scale(sandbox);
  for (const size of sizes.split(',').map(Number)) {
    console.log(` ${size.toLocaleString('en')} records`);
    const goals = GOALS[size] ?? {};
    await bench.growTo(size);
    report('hub, just after the import', (await bench.resident()).now, 'MB', { atMost: goals.megabytes });
    report('hub, the most that it held during it', (await bench.resident()).peak, 'MB');
    await bench.coldStart(goals);
    await bench.search(goals);
    await bench.interfaces(goals);
    await bench.offTopic();
    report('hub, after all that searching', (await bench.resident()).now, 'MB', { atMost: goals.megabytes });
    await bench.forget(size);
  }
  await bench.fts5.close();
}

class Scale {
  readonly fts5;
  private readonly hub;
  private readonly caller;
  private readonly source = records(1);
  private readonly long = queries(60, 20);
  /** A prompt on which memory has something to say. */
  private readonly known = records(1).next().value.text;
  private size = 0;
  private sessions = 0;

  constructor(private readonly sandbox) {
    this.fts5 = new Fts5(sandbox);
    this.hub = new HubClient(sandbox.machine, runtimeFolder);
    this.caller = { kind: 'user', folder: sandbox.project };
  }

  async growTo(size) {
    const batches = [];
    const added = size - this.size;
    for (; this.size < size; this.size += 1000) {
      const batch = Array.from({ length: 1000 }, () => this.source.next().value);
      await this.fts5.add(batch);
      batches.push(batch.map((record) => `${JSON.stringify(record)}\n`).join(''));
    }
    await this.fts5.optimize();
    const file = this.sandbox.write('records.jsonl', Buffer.concat(batches.map((batch) => Buffer.from(batch))));
    const ms = await this.withHooks('importing and sealing', () => this.sandbox.json(['import', file]));
    report('import', added / ms, 'thousand records a second');
  }

  async coldStart({ coldStart }) {
    await this.hub.stop();
    const [node, ...starts] = [(await race({ node: bareNodeIn(this.sandbox) }, 10)).node];
    for (let round = 0; round < 3; round++) {
      await this.hub.stop({ handOver: true });
      starts.push(await elapsedMs(() => this.recallFrom(this.promptHook(this.known))));
    }
    reportInStarts("a cold hub's first prompt", median(starts), node, coldStart);
  }

  async search({ lead }) {
    for (const [name, list] of Object.entries({ '20-word': this.long, '5-word': queries(60, 5) })) {
      const ours = (query) => this.hub.call('search', { caller: this.caller, query, limit: 10 });
      // A hub that has been at work has compiled its search.
      for (const query of queries(60, 12)) await ours(query);
      const ms = await race(
        { ours: (round) => ours(list[round]), fts5: (round) => this.fts5.search(list[round], 10) },
        list.length,
      );
      report(
        `${name} search: ours ${ms.ours.toFixed(2)} ms, FTS5 ${ms.fts5.toFixed(1)} ms`,
        ms.fts5 / ms.ours,
        'times',
        { atLeast: name === '20-word' ? lead : undefined },
      );
    }
  }

  async interfaces({ promptHook }) {
    const { sandbox, long } = this;
    const client = await connectMcp(sandbox);
    const start = configuredHook(sandbox, 'SessionStart');
    const ms = await race(
      {
        node: bareNodeIn(sandbox),
        start: () =>
          this.recallFrom(
            runIn(sandbox, start, JSON.stringify({ session_id: `new${++this.sessions}`, cwd: sandbox.project })),
          ),
        prompt: (round) => this.promptHook(long[round], `new${this.sessions}`),
        mcp: (round) => client.callTool({ name: 'memory_search', arguments: { query: long[round] } }),
        cli: (round) => runIn(sandbox, [process.execPath, join(runtimeFolder, 'cli.mjs'), 'search', long[round]]),
        list: () => this.hub.call('sessions', { caller: this.caller, limit: 100 }),
      },
      30,
    );
    await client.close();
    reportInStarts('whole prompt hook', ms.prompt, ms.node, promptHook);
    reportInStarts('whole session-start hook', ms.start, ms.node);
    reportInStarts('search command', ms.cli, ms.node, 3);
    report('memory_search over MCP', ms.mcp, 'ms');
    report("the editor's page of 100 sessions", ms.list, 'ms');
  }

  /** The more records, the likelier that one shares some words with any prompt. */
  async offTopic() {
    const { projects } = JSON.parse(readFileSync(new URL('data/coding-unseen.json', import.meta.url), 'utf8'));
    await this.sandbox.cli(['pause']);
    const replies = projects.flatMap(({ offTopic }) => offTopic).map((prompt) => this.promptHook(prompt));
    await this.sandbox.cli(['resume']);
    const quiet = replies.filter((reply) => reply === '');
    report(`off-topic prompts that get nothing, of ${replies.length}`, (100 * quiet.length) / replies.length, '%', {
      atLeast: 90,
    });
  }

  async forget(size) {
    const ms = await this.withHooks('forgetting', () =>
      this.hub.call('forget', { caller: this.caller, ids: [`r${size >> 1}`] }),
    );
    report('forget', ms, 'ms');
  }

  async resident() {
    return residentMegabytes((await this.hub.running()).pid);
  }

  private promptHook(prompt, session = `new${++this.sessions}`) {
    const payload = JSON.stringify({ session_id: session, cwd: this.sandbox.project, prompt });
    return runIn(this.sandbox, configuredHook(this.sandbox, 'UserPromptSubmit'), payload);
  }

  private recallFrom(reply) {
    if (!reply.includes('additionalContext')) throw new Error('The hook that was timed recalled nothing.');
  }

  /** Times some work, and the tool hooks that fire while it runs. */
  private async withHooks(name, work) {
    const hook = configuredHook(this.sandbox, 'PostToolUse');
    const payload = JSON.stringify({
      session_id: 'busy',
      cwd: this.sandbox.project,
      tool_name: 'Bash',
      tool_input: { command: 'ls' },
    });
    const fire = () => elapsedMs(() => runIn(this.sandbox, hook, payload));
    await fire();
    let isDone = false;
    const total = elapsedMs(work).finally(() => {
      isDone = true;
    });
    const times = [];
    do times.push(await delay(20).then(fire));
    while (!isDone);
    report(`tool hook while ${name}: median ${median(times).toFixed(1)} ms, slowest`, Math.max(...times), 'ms');
    return total;
  }
}
