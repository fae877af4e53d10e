import { cliIn } from './agents';
import { bareNodeIn, race, reportInStarts } from './measure';

const SIZES = [30, 20_000];

const TEXTS = {
  prompt: (at) => `Make part ${at} of the ledger export stream its rows`,
  tool: (at) => `Bash npm test\n${`PASS src/ledger/part${at}.test.ts\n`.repeat(10)}`,
  answer: (at) => `Part ${at} streams now. I chose a cursor rather than paging, as rows shift.`,
};

/** The brief of a short session and of a very long one. */
export async function handoff(sandbox) {
  const cli = cliIn(sandbox);
  const briefs = {};
  for (const size of SIZES) {
    const session = `session-${size}`;
    const lines = Array.from({ length: size }, (_, at) => {
      const [kind, text] = Object.entries(TEXTS)[at % 3];
      const time = new Date(Date.now() - 1000 * (size - at)).toISOString();
      return JSON.stringify({ id: `${session}-${at}`, session, harness: 'claude-code', kind, time, text: text(at) });
    });
    cli('import', sandbox.write(`${session}.jsonl`, lines.join('\n')));
    briefs[`handoff --print, ${size} records`] = () => {
      if (!cli('handoff', session, 'codex', '--print').includes('Goal: Make part 0')) throw new Error('No goal.');
    };
  }
  const { node, ...times } = await race({ node: bareNodeIn(sandbox), ...briefs }, 10);
  for (const [name, ms] of Object.entries(times)) reportInStarts(name, ms, node);
}
