import type { Driver } from '../driver';

const FOR_WANT_OF_NETWORK = /dependency install failed|model fetch error/;

/** What OpenCode and its fork Kilo have in common. */
export function openCodeDriver(id: string) {
  const variable = (name) => `${id.toUpperCase()}_${name}`;
  return {
    id,
    configure(sandbox, modelUrl) {
      const options = { baseURL: `${modelUrl}/v1`, apiKey: 'made-up' };
      const provider = { scripted: { npm: '@ai-sdk/openai-compatible', options, models: { m: {} } } };
      const config = { model: 'scripted/m', provider, snapshot: false, permission: { bash: 'allow' } };
      sandbox.write(`.config/${id}/${id}.json`, JSON.stringify(config));
      return {
        [variable('DISABLE_MODELS_FETCH')]: '1',
        [variable('DISABLE_AUTOUPDATE')]: '1',
        [variable('TELEMETRY_LEVEL')]: 'off',
        [variable('NO_DAEMON')]: '1',
        // Any plugin sets off an npm install, which would otherwise wait for the network.
        npm_config_offline: 'true',
      };
    },
    // One argument with spaces would be passed on in quotes.
    promptArgs: (prompt) => ['run', '--print-logs', '--log-level', 'WARN', ...prompt.split(' ')],
    warnings: async ({ stderr }) =>
      stderr.split('\n').filter((line) => /\b(WARN|ERROR)\b/.test(line) && !FOR_WANT_OF_NETWORK.test(line)),
    shellCall: (command) => ({ name: 'bash', input: { command, description: 'Run it' } }),
    mcpCall: (tool, input) => ({ name: `hub_${tool}`, input }),
    failingCall: { name: 'read', input: { filePath: 'missing.txt' } },
    subagentSteps: (prompt) => [{ name: 'task', input: { description: 'Help', prompt, subagent_type: 'general' } }],
    provenElsewhere: ['session.idle'],
  } satisfies Partial<Driver>;
}

export const opencode: Driver = {
  ...openCodeDriver('opencode'),
  package: 'opencode-ai',
  version: '1.19.5',
  program: `opencode-linux-${process.arch}/bin/opencode`,
};
