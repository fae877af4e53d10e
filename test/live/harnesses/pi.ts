import type { Driver } from '../driver';

export const pi: Driver = {
  id: 'pi',
  package: '@earendil-works/pi-coding-agent',
  version: '1.11.0',
  program: '@earendil-works/pi-coding-agent/dist/bundle/cli.js',
  node: 24,
  quick: true,
  configure(sandbox, modelUrl) {
    const provider = { baseUrl: `${modelUrl}/v1`, api: 'openai-completions', apiKey: 'made-up', models: [{ id: 'm' }] };
    sandbox.write('.pi/agent/models.json', JSON.stringify({ providers: { scripted: provider } }));
    sandbox.write('.pi/agent/settings.json', JSON.stringify({ defaultProvider: 'scripted', defaultModel: 'm' }));
    return { PI_OFFLINE: '1' };
  },
  promptArgs: (prompt) => ['-p', prompt],
  warnings: async ({ stderr }) => stderr.split('\n').filter(Boolean),
  shellCall: (command) => ({ name: 'bash', input: { command } }),
  mcpCall: (tool, input) => ({ name: `mcp__hub__${tool}`, input }),
  failingCall: { name: 'read', input: { path: 'missing.txt' } },
};
