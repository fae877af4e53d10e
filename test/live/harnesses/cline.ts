import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Driver } from '../driver';

export const cline: Driver = {
  id: 'cline',
  package: 'cline',
  version: '3.0.76',
  program: `@cline/cli-linux-${process.arch}/bin/cline`,
  configure(sandbox, modelUrl) {
    const provider = 'openai-compatible';
    const settings = { provider, apiKey: 'made-up', model: 'm', baseUrl: `${modelUrl}/v1` };
    const providers = { [provider]: { settings, updatedAt: new Date().toISOString(), tokenSource: 'manual' } };
    sandbox.write(
      '.cline/data/settings/providers.json',
      JSON.stringify({ version: 1, lastUsedProvider: provider, providers }),
    );
    return {};
  },
  promptArgs: (prompt) => ['--act', '--auto-approve', 'true', prompt],
  async stop({ program, cwd, env }) {
    await promisify(execFile)(program, ['hub', 'stop'], { cwd, env });
  },
  // Cline says that of its own tool objects, whatever the plugin.
  warnings: async ({ stdout, stderr }) =>
    (stdout + stderr)
      .split('\n')
      .filter((line) => /plugin|warn/i.test(line) && !line.includes('not JSON-serializable')),
  shellCall: (command) => ({ name: 'run_commands', input: { commands: [command] } }),
  mcpCall: (tool, input) => ({ name: `hub__${tool}`, input }),
  failingCall: { name: 'run_commands', input: { commands: ['false'] } },
  subagentSteps: (task) => [{ name: 'spawn_agent', input: { systemPrompt: 'Help.', task } }],
};
