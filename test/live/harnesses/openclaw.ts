import { randomUUID } from 'node:crypto';
import type { Driver } from '../driver';

/** The second is what becomes of the guard's question when there is no terminal. */
const EXPECTED = /^\[session-sqlite\]|Plugin approval unavailable: non-interactive/;

export const openclaw: Driver = {
  id: 'openclaw',
  package: 'openclaw',
  version: '2026.9.6',
  program: 'openclaw/openclaw.mjs',
  node: 24,
  configure(sandbox, modelUrl) {
    const models = [{ id: 'm', name: 'Scripted' }];
    const scripted = { baseUrl: `${modelUrl}/v1`, apiKey: 'made-up', api: 'openai-completions', models };
    const config = {
      meta: { lastTouchedVersion: this.version },
      models: { providers: { scripted } },
      agents: { defaults: { workspace: sandbox.project, skipBootstrap: true, model: { primary: 'scripted/m' } } },
      // The list keeps it from loading all of its own plugins, and connecting must join it.
      plugins: { allow: ['openai'], slots: { memory: 'none' } },
    };
    sandbox.write('.openclaw/openclaw.json', JSON.stringify(config, null, 2));
    return {};
  },
  promptArgs: (prompt) => ['agent', '--local', '--agent', 'main', '--session-id', randomUUID(), '-m', prompt],
  warnings: async ({ stdout, stderr }) =>
    (stdout + stderr)
      .split('\n')
      .filter((line) => /\bhub\b|plugin|mcp|config|skill/i.test(line) && !EXPECTED.test(line)),
  shellCall: (command) => ({ name: 'exec', input: { command } }),
  mcpCall: (tool, args) => ({ name: 'tool_call', input: { id: `hub__${tool}`, args } }),
  failingCall: { name: 'read', input: { path: 'missing.txt' } },
};
