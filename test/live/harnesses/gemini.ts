import type { Driver } from '../driver';
import { complaintsIn } from './complaints';

export const gemini: Driver = {
  id: 'gemini',
  package: '@google/gemini-cli',
  version: '0.72.0',
  program: '.bin/gemini',
  quick: true,
  configure(sandbox, modelUrl) {
    const settings = {
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false },
    };
    sandbox.write('.gemini/settings.json', JSON.stringify(settings, null, 2));
    sandbox.write('.gemini/trustedFolders.json', JSON.stringify({ [sandbox.root]: 'TRUST_FOLDER' }));
    sandbox.write(
      '.gemini/policies/shell.toml',
      '[[rule]]\ntoolName = "run_shell_command"\ndecision = "allow"\npriority = 100\n',
    );
    return {
      GEMINI_API_KEY: 'made-up',
      GOOGLE_GEMINI_BASE_URL: modelUrl,
      TERM: 'xterm-256color',
      COLORTERM: 'truecolor',
    };
  },
  promptArgs: (prompt) => ['-m', 'gemini-2.5-flash', '-p', prompt],
  // It reports every held stop as a warning.
  warnings: async ({ stderr }) => complaintsIn(stderr).filter((line) => !line.includes('Stop hook feedback')),
  shellCall: (command) => ({ name: 'run_shell_command', input: { command } }),
  mcpCall: (tool, input) => ({ name: `mcp_hub_${tool}`, input }),
  // It does not offer a tool that it would have to ask about.
  refusal: /not found|denied by policy/i,
};
