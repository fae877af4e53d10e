// What the agents do all day.
import type { Driver } from '../live/driver';
import { claudeCode } from '../live/harnesses/claude-code';
import { codex } from '../live/harnesses/codex';
import { pi } from '../live/harnesses/pi';

export const CREW = [claudeCode, codex, pi];

export const ASKS_FIRST = { id: 'deploy', command: 'touch deployed*', verdict: 'ask', reason: 'This goes live.' };

const TASKS = [
  ['refunds', 'Refunds are booked twice when the ledger times out', 'the retry now carries an idempotency key'],
  ['invoices', 'Invoice totals are a cent off for Swiss francs', 'rounding happens once, on the sum'],
  ['search', 'The product search ignores accents', 'names are folded before they are indexed'],
  ['login', 'Sessions expire while people are still typing', 'each request now extends the cookie'],
  ['export', 'The CSV export runs out of memory on large orders', 'rows are streamed in batches of 500'],
  ['emails', 'Receipt emails arrive in the wrong language', 'the locale comes from the order and not the server'],
  ['stock', 'Stock goes negative under parallel checkouts', 'the decrement is one conditional update'],
];

/** One session. Its ticket is in each prompt, command and answer, so that they can be counted afterwards. */
export function sessionOf(driver: Driver, number: number, { deploys, reports }) {
  const [area, problem, fix] = TASKS[number % TASKS.length];
  const ticket = `SHOP-${1000 + number}`;
  const commands = [
    `git status --short && git log --oneline -3 # ${ticket}`,
    `grep -rn ${area} src | head -20 # ${ticket}`,
    `echo "// ${ticket}: ${fix}" >> src/${area}.js`,
    `node --check src/${area}.js && seq 1 2000 # ${ticket}`,
    `git diff --stat # ${ticket}`,
    ...(deploys ? [`touch deployed-${ticket}`] : []),
  ];
  const [prompt, answer] = [`${problem}. Fix it, for ${ticket}.`, `Fixed ${ticket} in src/${area}.js: ${fix}.`];
  const report = reports ? `${ticket} is ready for review.` : undefined;
  const steps = [
    ...commands.map((command) => driver.shellCall(command)),
    // Not first, since Codex begins a turn without the MCP servers that are still starting.
    driver.mcpCall('memory_search', { query: area }),
    ...(report ? [driver.mcpCall('relay_send', { to: 'user', text: report })] : []),
    answer,
  ];
  return { driver, ticket, prompt, commands, answer, report, deploys, steps };
}
