import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sessionIn } from '../test/support/hooks';
import { connectMcp } from '../test/support/mcp';
import { runtimeFolder } from '../test/support/sandbox';
import { Fts5 } from './fts5';
import { report } from './measure';

/** What is found and what is injected, through `import`, `memory_search` and the prompt hook, with FTS5 beside it. */
export async function recall(sandbox, { locomo }) {
  await sandbox.cli(['connect', 'claude-code']);
  for (const half of ['tuning', 'unseen']) {
    console.log(` coding sessions, ${half} half (model-labelled)`);
    const projects = codingProjects(new URL(`data/coding-${half}.json`, import.meta.url));
    await searches(sandbox, projects, {});
    await injections(sandbox, projects);
  }
  if (!locomo) return console.log(' LoCoMo was not run: give its JSON file with --locomo <path>.');
  console.log(' LoCoMo, categories 1 to 4');
  await searches(sandbox, locomoProjects(locomo), { session: 93, turn: 73 });
}

const sessionOf = (id) => id.slice(0, id.lastIndexOf(':'));
const percent = (flags) => (100 * flags.filter(Boolean).length) / flags.length;

async function searches(sandbox, projects, goals) {
  const results = { ours: [], FTS5: [] };
  for (const { name, records, questions, now } of projects) {
    await runHubAt(sandbox, now);
    const cwd = sandbox.folder(name);
    await sandbox.json(['import', '-'], { cwd, input: records.map((record) => JSON.stringify(record)).join('\n') });
    const [client, fts5] = [await connectMcp(sandbox, { cwd }), new Fts5(sandbox)];
    await fts5.add(records);
    for (const { text, right } of questions) {
      const found = await client.callTool({ name: 'memory_search', arguments: { query: text, limit: 50 } });
      results.ours.push({ right, ids: found.structuredContent.results.map(({ id }) => id) });
      results.FTS5.push({ right, ids: (await fts5.search(text, 50)).map(({ id }) => id) });
    }
    await Promise.all([client.close(), fts5.close()]);
  }
  for (const [engine, answers] of Object.entries(results)) {
    const goal = engine === 'ours' ? goals : {};
    const inTopFive = (nameOf) =>
      percent(
        answers.map(({ right, ids }) =>
          [...new Set(ids.map(nameOf))].slice(0, 5).some((name) => right.map(nameOf).includes(name)),
        ),
      );
    report(`${engine}: a right session in the top five, of ${answers.length}`, inTopFive(sessionOf), '%', {
      atLeast: goal.session,
    });
    report(`${engine}: a right turn in the top five`, inTopFive(String), '%', { atLeast: goal.turn });
  }
}

async function injections(sandbox, projects) {
  const [quiet, helped] = [[], []];
  for (const { name, questions, offTopic, now } of projects) {
    await runHubAt(sandbox, now);
    const ask = async (prompt) => {
      const session = sessionIn(sandbox, { id: `asks ${quiet.length + helped.length}`, cwd: sandbox.folder(name) });
      return { digest: await session.start(), recalled: await session.prompt(prompt) };
    };
    // Otherwise each question would become part of what the next one finds.
    await sandbox.cli(['pause']);
    for (const prompt of offTopic) quiet.push((await ask(prompt)).recalled === '');
    for (const { text, right } of questions) {
      const { digest, recalled } = await ask(text);
      helped.push(right.some((id) => (digest + recalled).includes(`[${id}]`)));
    }
  }
  report(`off-topic prompts that get nothing, of ${quiet.length}`, percent(quiet), '%', { atLeast: 90 });
  report('questions that are given a right turn unasked', percent(helped), '%');
}

/** Questions such as "last week" are asked on a given day, so the hub gets a clock that is set to it. */
async function runHubAt(sandbox, now = new Date().toISOString()) {
  await sandbox.cli(['stop']);
  const clock = `const shift = ${Date.parse(now) - Date.now()}, Real = Date;
    globalThis.Date = class extends Real {
      constructor(...given) { super(...(given.length > 0 ? given : [Real.now() + shift])); }
      static now() { return Real.now() + shift; }
    };`;
  const args = [
    '--import',
    `data:text/javascript,${encodeURIComponent(clock)}`,
    join(runtimeFolder, 'cli.mjs'),
    'serve',
  ];
  await once(spawn(process.execPath, args, { env: sandbox.env }).stdout, 'data');
}

function codingProjects(file) {
  return JSON.parse(readFileSync(file, 'utf8')).projects.map(({ sessions, ...project }) => ({
    ...project,
    records: sessions.flatMap(({ id: session, harness, start, turns }) =>
      turns.map(([kind, text], at) => ({
        id: `${session}:${at}`,
        session,
        harness,
        kind,
        text,
        time: new Date(Date.parse(start) + at * 60_000).toISOString(),
      })),
    ),
  }));
}

/** LoCoMo is by Maharana et al., Snap Research (CC BY-NC 4.0), with its authors' labels. */
function locomoProjects(file) {
  return JSON.parse(readFileSync(file, 'utf8')).map(({ sample_id: name, conversation, qa }) => ({
    name,
    records: Object.keys(conversation)
      .filter((key) => /^session_\d+$/.test(key))
      .flatMap((session) => {
        const time = new Date(`${conversation[`${session}_date_time`].split(' on ')[1]} 12:00`).toISOString();
        return conversation[session].map(({ dia_id: id, speaker, text, blip_caption: photo }) => ({
          id,
          session,
          kind: 'prompt',
          time,
          text: `${speaker}: ${text}${photo ? ` [${photo}]` : ''}`,
        }));
      }),
    questions: qa
      .filter(({ category }) => category <= 4)
      .map(({ question, evidence }) => ({ text: question, right: evidence.join(' ').match(/D\d+:\d+/g) }))
      .filter(({ right }) => right),
  }));
}
