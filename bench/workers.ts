import { join } from 'node:path';
import { standIn } from '../test/support/standIns';
import { cliIn, mcpAgentIn, until } from './agents';
import { bareNodeIn, race, reportInStarts } from './measure';

const FILES = 2000;

/** From the request to the result, with a stand-in harness that answers at once and itself takes one Node start. */
export async function workers(sandbox) {
  const cli = cliIn(sandbox);
  standIn(
    sandbox,
    'claude',
    `const task = require('node:fs').readFileSync(0, 'utf8');
    if (task.endsWith('Hang')) setInterval(() => {}, 1000);
    else console.log('Reviewed.\\n'.repeat(task.endsWith('Much') ? 1e6 : 1));`,
  );
  cli('connect', 'claude-code');
  for (let at = 0; at < FILES; at++) sandbox.write(join(sandbox.project, `src/${at % 50}/${at}.ts`), `export ${at};\n`);
  sandbox.git(['add', '.']);
  sandbox.git(['commit', '-qm', 'First']);
  const parent = await mcpAgentIn(sandbox, 'gemini');
  const spawn = (...args) => cli('spawn', 'claude-code', ...args);

  let hanging = '';
  const { node, ...times } = await race(
    {
      node: bareNodeIn(sandbox),
      'spawn --wait': () => spawn('Review', '--wait'),
      'the same, 100 KB in and 10 MB out': () => spawn(`${'Review it. '.repeat(9000)}Much`, '--wait'),
      [`the same, in a worktree of ${FILES} files`]: () => spawn('Review', '--wait', '--worktree'),
      'relay_spawn, to the result in the inbox': async () => {
        await parent.call('relay_spawn', { harness: 'claude-code', task: 'Review' });
        await until(async () => (await parent.call('relay_inbox')).includes('> Reviewed.'), 10);
      },
      'spawn, to its start': () => {
        hanging = JSON.parse(spawn('Hang', '--json')).name;
      },
      workers: () => cli('workers'),
      cancel: () => cli('cancel', hanging),
    },
    3,
  );
  await parent.close();
  for (const [name, ms] of Object.entries(times)) reportInStarts(name, ms, node);
}
