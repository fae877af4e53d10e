// Installs the command from a tarball and from a git URL, and does the main job with each. Needs the npm registry.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { repository, Sandbox } from '../support/sandbox';

const SETTINGS = '.claude/settings.json';
const ORIGINAL = '{ "model": "opus" }\n';

for (const [source, specIn] of Object.entries({ 'npm pack': tarball, 'a git URL': gitUrl })) {
  const box = new Sandbox();
  try {
    const prefix = box.folder('prefix');
    const checkout = copyOfCheckout(box);
    npm(['install', '--global', '--prefix', prefix, specIn(box, checkout)], box.root);
    rmSync(checkout, { recursive: true });
    await useFrom(box, prefix);
    console.log(`Installed from ${source}: connect, capture, recall, guard, search, MCP and uninstall work.`);
  } finally {
    await box.dispose();
  }
}

/** Only npm gets this process's environment, for its registry settings. */
function npm(args, cwd) {
  return execFileSync('npm', [...args, '--loglevel=error', '--no-audit'], { cwd, encoding: 'utf8' });
}

function copyOfCheckout(box) {
  const checkout = box.folder('checkout');
  const list = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', ':!test', ':!bench', ':!node_modules'];
  const names = execFileSync('git', list, { cwd: repository, encoding: 'utf8' }).split('\0');
  for (const name of names.filter((name) => name && existsSync(join(repository, name))))
    cpSync(join(repository, name), join(checkout, name));
  return checkout;
}

function tarball(box, checkout) {
  symlinkSync(realpathSync(join(repository, 'node_modules')), join(checkout, 'node_modules'));
  box.write(join(checkout, 'dist/runtime/cli.mjs'), 'throw new Error("A stale build was packed.");');
  const [{ filename }] = JSON.parse(npm(['pack', '--json', '--pack-destination', box.root], checkout));
  return join(box.root, filename);
}

function gitUrl(box, checkout) {
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'All']]) box.git(args, checkout);
  return `git+${pathToFileURL(checkout)}`;
}

async function useFrom(box, prefix) {
  const installed = join(prefix, 'lib/node_modules/harness-hub');
  assert.equal(realpathSync(installed), installed);
  assert.match(readFileSync(join(installed, 'dist/THIRD-PARTY-LICENSES.txt'), 'utf8'), /^sql\.js /m);
  const output = async (running) => {
    const { code, stdout, stderr } = await running;
    assert.equal(code, 0, stderr);
    return stdout;
  };
  const fire = (event, session_id, fields) => {
    const { command } = JSON.parse(box.read(SETTINGS)).hooks[event][0].hooks[0];
    const input = JSON.stringify({ session_id, cwd: box.project, hook_event_name: event, ...fields });
    return output(box.run(command, [], { shell: true, input }));
  };
  const work = async (command, topic) => {
    await fire('UserPromptSubmit', topic, { prompt: `Why does the ${topic} importer drop the ledger rows?` });
    await fire('Stop', topic, { last_assistant_message: `The ${topic} importer drops ledger rows with no currency.` });
    const prompt = `The ${topic} importer drops ledger rows again`;
    assert.match(await fire('UserPromptSubmit', `${topic}-2`, { prompt }), /no currency/);
    assert.match(await fire('PreToolUse', topic, { tool_name: 'Bash', tool_input: { command: 'rm -rf ~' } }), /"deny"/);
    assert.match(await output(box.run(command, ['search', topic])), /no currency/);
    assert.match(await searchOverMcp(box, topic), /no currency/);
    await output(box.run(command, ['stop']));
  };

  box.write(SETTINGS, ORIGINAL);
  const command = join(prefix, 'bin/harness-hub');
  await output(box.run(command, ['setup']));
  await work(command, 'invoice');
  await output(box.run(command, ['uninstall']));
  assert.equal(box.read(SETTINGS), ORIGINAL);

  await output(box.run(command, ['setup']));
  rmSync(prefix, { recursive: true });
  const launcher = join(box.paths.bin, 'harness-hub');
  await work(launcher, 'payroll');
  await output(box.run(launcher, ['uninstall', '--purge']));
  assert.deepEqual([box.read(SETTINGS), existsSync(box.paths.root)], [ORIGINAL, false]);
}

async function searchOverMcp(box, query) {
  const { command, args } = JSON.parse(box.read('.claude.json')).mcpServers.hub;
  const expanded = (text) => text.replace(/\$\{HOME\}/, box.home);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: expanded(command), args: args.map(expanded), cwd: box.project, env: box.env }),
  );
  const result = await client.callTool({ name: 'memory_search', arguments: { query } });
  await client.close();
  return JSON.stringify(result.content);
}
