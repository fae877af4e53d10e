import { describe, expect, test } from 'vitest';
import { messageBlock } from '../../src/core/text/messageBlock';
import { recallBlock } from '../../src/core/text/recallBlock';
import { redact } from '../../src/core/text/redact';
import { sanitize } from '../../src/core/text/sanitize';
import { oneLine } from '../../src/core/text/text';
import { termsOf } from '../../src/memory/search/terms';
import { fitToKeep } from '../../src/relay/sending';
import { judgeIn, shell } from '../guard/cases';
import { useSandbox } from '../support/useSandbox';

const SMALL = 6000;
/** Ten times the text takes ten times as long if the work is linear, and a hundred times if it is quadratic. */
const MOST_GROWTH = 30;
const NOISE_MS = 150;

const RUNS = [...' \na/.-_\\"\'(<{[*=:$`,#1é漢', 'a ', 'a.', 'a-', '../', 'a=', '/*', '--', 'aB'];
const LEADS = [
  ...['-----BEGIN PRIVATE KEY-----', 'sk-', 'eyJ', 'eyJaaaaaaaaaa.', 'SG.', '://a:', 'bearer ', 'cookie: a=', 'curl '],
  ...[
    'mysql ',
    'echo ',
    ' -b a=',
    'curl -u ',
    'machine a ',
    '--a-',
    'password=',
    'token="',
    'secret is ',
    '\\neyJ',
    '\\nSG.',
    '<private>',
    '&lt;',
  ],
  ...['<harness-hub-recall>', '<harness-hub-message>', '<harness-hub-message>From the user\n>'],
];

async function millisecondsOf(work) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** The pieces on whose repetition the work grows much faster than the text. */
async function runaways(pieces, work) {
  const found = [];
  for (const piece of pieces) {
    const timeAt = (size) => millisecondsOf(() => work(`${piece.repeat(size / piece.length)}!`));
    const [small, large] = [await timeAt(SMALL), await timeAt(10 * SMALL)];
    const isSlow = (time) => time > NOISE_MS && time > MOST_GROWTH * small;
    if (isSlow(large) && isSlow(await timeAt(10 * SMALL)))
      found.push(`${JSON.stringify(piece)}: ${Math.round(large)} ms`);
  }
  return found;
}

const party = { name: 'a', harness: 'h' };

describe('time grows with the text, and no faster', () => {
  test.each(
    Object.entries({
      redact,
      oneLine,
      termsOf,
      fitToKeep,
      sanitize: (text) => sanitize(text, 20_000),
      recallBlock: (text) => recallBlock([text]),
      messageBlock: (text) => messageBlock({ id: 'm', from: party, to: party, kind: 'note', text }),
    }),
  )('in %s', async (_name, work) => {
    expect(await runaways([...RUNS, ...LEADS], work)).toEqual([]);
  });

  test.each(LEADS)('in what follows %j', async (lead) => {
    expect(await runaways(RUNS, (text) => sanitize(lead + text, 20_000))).toEqual([]);
  });

  const quoted = (lead) => (text) => shell(`${lead}'${text.replaceAll("'", '"')}'`);
  const programs = [
    'rm -rf ',
    'cat ',
    'git push ',
    'curl ',
    'npm install ',
    'sed -i ',
    'awk ',
    'psql -c ',
    'python -c ',
    'node -e ',
    'cmd /c ',
    'docker run -v ',
  ];
  test.each(
    Object.entries({
      'a script': shell,
      PowerShell: (command) => ({ ...shell(command), isPowerShell: true }),
      'a path': (path) => ({ kind: 'write', paths: [path] }),
      'an MCP call': (text) => ({ kind: 'mcp', server: 'db', tool: 'query', input: { sql: text, path: text } }),
      ...Object.fromEntries(programs.map((lead) => [`an argument of ${lead}`, quoted(lead)])),
    }),
  )("in the guard's reading of %s", async (_name, callOf) => {
    const sandbox = useSandbox();
    const judge = judgeIn(sandbox, sandbox.project);
    expect(await runaways([...RUNS, 'delete from a ', 'open('], (text) => judge(callOf(text)))).toEqual([]);
  });
});
