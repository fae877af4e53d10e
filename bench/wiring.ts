import { join } from 'node:path';
import { addEveryHarness } from '../test/support/everyHarness';
import { runtimeFolder, Sandbox } from '../test/support/sandbox';
import { bareNodeIn, elapsedMs, median, reportInStarts, runIn } from './measure';

const ROUNDS = 3;

const SIZES = {
  small: { projects: 3, servers: 3, skills: 3, rules: 20 },
  large: { projects: 1000, servers: 50, skills: 100, rules: 2000 },
};

/** In order, each with what it must print. */
const STEPS: [string, RegExp][] = [
  ['setup', /Claude Code: connected/],
  ['sync', /claude-code has a current copy/],
  ['servers', /^server-2$/m],
  ['servers copy server-0 cursor gemini', /copied/],
  ['skills', /^skill-2: /m],
  ['skills share ../home/.claude/skills/skill-0', /shared/],
  ['uninstall', /Claude Code: disconnected/],
];

/** The commands that read and edit the user's files, from setting up to uninstalling, with every harness present. */
export async function wiring() {
  for (const [name, size] of Object.entries(SIZES)) {
    const times = STEPS.map(() => ({ command: [], node: [] }));
    for (let round = 0; round < ROUNDS; round++) {
      const sandbox = new Sandbox();
      try {
        const megabytes = furnish(sandbox, size) / 1e6;
        if (round === 0) console.log(`  ${name}: ${JSON.stringify(size)}, ~/.claude.json ${megabytes.toFixed(2)} MB`);
        for (const [index, step] of STEPS.entries()) {
          times[index].node.push(await elapsedMs(bareNodeIn(sandbox)));
          times[index].command.push(await elapsedMs(() => take(sandbox, step)));
        }
      } finally {
        await sandbox.dispose();
      }
    }
    const nodeMs = median(times.flatMap(({ node }) => node));
    for (const [index, [line]] of STEPS.entries())
      reportInStarts(line.split(' ', 2).join(' '), median(times[index].command), nodeMs);
  }
}

function take(sandbox, [line, expected]) {
  const output = runIn(sandbox, [process.execPath, join(runtimeFolder, 'cli.mjs'), ...line.split(' ')]);
  if (!expected.test(output)) throw new Error(`${line} printed: ${output}`);
}

const numbered = (count, itemOf) => Array.from({ length: count }, (_, index) => itemOf(index));

/** Gives the size of Claude Code's state file. */
function furnish(sandbox, { projects, servers, skills, rules }) {
  const serverOf = (index) => ({ command: 'npx', args: ['-y', `server-${index}`], env: { REGION: 'north' } });
  const mcpServers = Object.fromEntries(numbered(servers, (index) => [`server-${index}`, serverOf(index)]));
  const history = numbered(30, (index) => ({
    display: `Find out why "test ${index}" fails on the main branch, and mend it without changing the public API.`,
    pastedContents: {},
  }));
  const project = { allowedTools: [], history, mcpServers: {}, hasTrustDialogAccepted: true };
  const state = {
    projects: Object.fromEntries(numbered(projects, (index) => [`/work/${index}`, project])),
    mcpServers,
  };
  const text = JSON.stringify(state, null, 2);
  sandbox.write('.claude.json', text);
  const trusted = numbered(projects, (index) => `[projects."/work/${index}"]\ntrust_level = "trusted"\n`);
  const listed = numbered(
    servers,
    (index) =>
      `[mcp_servers.server-${index}]\ncommand = "npx"\nargs = ["-y", "server-${index}"]\nenv = { REGION = "north" }\n`,
  );
  sandbox.write('.codex/config.toml', [...trusted, ...listed].join('\n'));
  for (const name of numbered(skills, (index) => `skill-${index}`))
    sandbox.write(`.claude/skills/${name}/SKILL.md`, `---\nname: ${name}\ndescription: Does a job.\n---\n`);
  sandbox.write(join(sandbox.project, 'AGENTS.md'), numbered(rules, (index) => `- Follow rule ${index}.\n`).join(''));
  sandbox.write(join(sandbox.project, 'CLAUDE.md'), 'Be brief.\n');
  addEveryHarness(sandbox);
  return text.length;
}
