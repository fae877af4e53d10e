import type { Driver } from '../driver';
import { complaintsIn } from './complaints';

export const qwen: Driver = {
  id: 'qwen',
  package: '@qwen-code/qwen-code',
  version: '0.24.4',
  program: '.bin/qwen',
  node: 22,
  quick: true,
  configure(sandbox, modelUrl) {
    const settings = {
      security: { auth: { selectedType: 'openai' } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false },
      memory: { enableManagedAutoMemory: false },
    };
    sandbox.write('.qwen/settings.json', JSON.stringify(settings, null, 2));
    return { OPENAI_API_KEY: 'made-up', OPENAI_BASE_URL: `${modelUrl}/v1`, OPENAI_MODEL: 'scripted' };
  },
  promptArgs: (prompt) => ['-p', prompt, '--approval-mode', 'auto-edit', '--allowed-tools', 'run_shell_command,agent'],
  careless: { promptArgs: (prompt) => ['-p', prompt, '--yolo'] },
  warnings: async ({ stderr }) => complaintsIn(stderr),
  // On a busy machine it now and then reports no output for a command that ends at once.
  shellCall: (command) => ({ name: 'run_shell_command', input: { command: `${command} && sleep 0.5` } }),
  mcpCall: (tool, input) => ({ name: `mcp__hub__${tool}`, input }),
  failingCall: { name: 'run_shell_command', input: { command: 'exit 3' } },
  subagentSteps: (prompt) => [
    {
      name: 'agent',
      input: { description: 'Help', prompt, subagent_type: 'general-purpose', run_in_background: false },
    },
  ],
  refusal: /permission/i,
};
