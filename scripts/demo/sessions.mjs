import { Session } from './session.mjs';

const server = (args) => ({ mcpServers: { docs: { command: 'node', args } } });
const FILES = {
  '.claude/settings.json': '{}\n',
  '.claude.json': JSON.stringify(server(['docs-server.js'])),
  '.claude/skills/changelog/SKILL.md':
    '---\nname: changelog\ndescription: Writes the changelog entry for a release.\n---\n\nOne line for each change.\n',
  '.codex/config.toml': '',
  '.qwen/settings.json': JSON.stringify(server(['docs-server.js', '--offline'])),
  'shop/AGENTS.md': '# Shop\n\nRun `npm test` before you answer.\n',
  'shop/src/refund.js': 'export const share = (cents, parts) => Math.floor(cents / parts);\n',
  'shop/README.md': `# The Harness Hub demo

Three scripted assistants have worked in this project. Click the Harness Hub icon in the activity bar.

- **Agents** has their sessions, their messages and a denied command. Its title bar opens the timeline.
- **Memory** has notes, past sessions and a suggested skill. Search it for "refund".
- **Servers and Skills** has an MCP server and a skill to give to the other assistants.

This window has a scratch home and profile, so nothing that you do here reaches your own.
`,
};

/** A project with two notes, and three harnesses that are connected. */
export function furnish(scratch) {
  for (const [path, text] of Object.entries(FILES)) scratch.write(path, text);
  scratch.cli(['connect', 'claude-code', 'codex', 'qwen']);
  scratch.cli(['remember', '--pin', 'Prices are whole cents, never floats.']);
  scratch.cli(['remember', 'Refunds go through the ledger service.']);
}

/** Plays their work through the real hooks and commands. */
export function playSessions(scratch) {
  release(new Session(scratch, 'claude-code', 'release-1'), '1.1.0').end();
  release(new Session(scratch, 'codex', 'release-2'), '1.2.0').end();
  const qwen = release(new Session(scratch, 'qwen', 'release-3'), '1.3.0');
  const claude = new Session(scratch, 'claude-code', 'refunds');
  const codex = new Session(scratch, 'codex', 'invoices');
  const [claudeName, codexName] = [claude.name, codex.name];
  const asCodex = (...args) => scratch.cli(args, { CODEX_THREAD_ID: codex.id });

  claude.prompt('A refund split three ways loses a cent. Fix it.').file('Read', 'src/refund.js');
  codex.prompt('Why do invoice totals differ from the refunds?').shell('rg round src', 'src/invoice.js:12');
  claude.fail('npm test', 'Error: expected 1000 cents, got 999').file('Edit', 'src/refund.js');
  asCodex('send', claudeName, 'Invoices round up, refunds down');
  claude.shell('npm test', '14 passing');
  qwen.prompt('Clear the build cache').begin('rm -rf ~/');
  qwen.shell('rm -rf .cache').answer('The guard stopped a mistyped path. The cache is cleared.');
  claude.answer('I chose to give the leftover cents to the first share, so the refund always adds up.');
  scratch.cli(['send', codexName, 'Keep the invoice API as it is']);
  codex.shell('git diff', '1 file changed');
  asCodex('send', 'user', 'Round old invoices too?');
  claude.prompt('Now cover refunds in other currencies').file('Edit', 'src/refund.js').begin('npm test');
  codex.answer('Invoices rounded each line up. They now round once, on the total.');
}

/** Done three times, this becomes a suggested skill. */
function release(session, version) {
  session.prompt(`Release ${version}`);
  for (const command of [`npm version ${version}`, 'npm run bundle', `./deploy.sh ${version}`]) session.shell(command);
  return session.answer(`${version} is deployed.`);
}
