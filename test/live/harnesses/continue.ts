import type { Driver } from '../driver';
import { complaintsIn } from './complaints';

export const continueDev: Driver = {
  id: 'continue',
  package: '@continuedev/cli',
  version: '1.5.47',
  program: '.bin/cn',
  quick: true,
  configure(sandbox, modelUrl) {
    sandbox.write(
      '.continue/config.yaml',
      `name: Scripted
version: 1.0.0
schema: v1
models:
  - name: Scripted
    provider: openai
    model: scripted
    apiKey: made-up
    apiBase: ${modelUrl}/v1
    roles: [chat]
`,
    );
    return {};
  },
  promptArgs: (prompt) => ['-p', prompt],
  warnings: async ({ stdout, stderr }) => complaintsIn(stdout + stderr),
  shellCall: (command) => ({ name: 'Bash', input: { command } }),
  mcpCall: (name, input) => ({ name, input }),
};
