import type { Driver } from '../driver';
import { complaintsIn } from './complaints';

export const codebuddy: Driver = {
  id: 'codebuddy',
  package: '@tencent-ai/codebuddy-code',
  version: '2.192.0',
  program: '.bin/codebuddy',
  configure(sandbox, modelUrl) {
    const model = {
      ...{ id: 'scripted', name: 'Scripted', vendor: 'scripted', apiKey: 'made-up' },
      ...{
        url: `${modelUrl}/v1/chat/completions`,
        maxInputTokens: 200_000,
        maxOutputTokens: 8192,
        supportsToolCall: true,
      },
    };
    sandbox.write('.codebuddy/models.json', JSON.stringify({ models: [model] }));
    return {
      CODEBUDDY_API_KEY: 'made-up',
      DISABLE_TELEMETRY: '1',
      DISABLE_AUTOUPDATER: '1',
      TMPDIR: sandbox.folder('codebuddy-tmp'),
    };
  },
  promptArgs: (prompt) => [
    '-p',
    prompt,
    '--model',
    'scripted',
    '--permission-mode',
    'default',
    '--allowedTools',
    'Bash',
    'Agent',
  ],
  careless: { promptArgs: (prompt) => ['-p', prompt, '--model', 'scripted', '-y'] },
  warnings: async ({ stdout, stderr }) => complaintsIn(stdout + stderr),
  shellCall: (command) => ({ name: 'Bash', input: { command, description: 'Run it' } }),
  mcpCall(tool, input) {
    const name = `mcp__hub__${tool}`;
    return tool === 'memory_forget'
      ? { name: 'DeferExecuteTool', input: { toolName: name, params: input } }
      : { name, input };
  },
  subagentSteps: (prompt) => [
    { name: 'Agent', input: { description: 'Help', prompt, subagent_type: 'general-purpose' } },
  ],
  refusal: /permission/i,
};
