import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Driver } from '../driver';
import { complaintsIn } from './complaints';

/** These come with no hub too. */
const ALWAYS_LOGGED = /managed hooks|in prompt mode/;

export const copilot: Driver = {
  id: 'copilot',
  package: '@github/copilot',
  version: '1.0.102',
  program: `.bin/copilot-linux-${process.arch}`,
  quick: true,
  configure(sandbox, modelUrl) {
    sandbox.write('.copilot/settings.json', '{\n  "banner": "never"\n}\n');
    return {
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
      COPILOT_PROVIDER_API_KEY: 'made-up',
      COPILOT_MODEL: 'scripted',
      COPILOT_AUTO_UPDATE: 'false',
    };
  },
  // No config can allow a tool in every folder, so the flag stands in for the user's answer.
  promptArgs: (prompt) => [
    '-p',
    prompt,
    '--trust-folder',
    '--allow-all-paths',
    '--allow-tool=shell',
    '--allow-tool=hub(memory_store)',
  ],
  careless: { promptArgs: (prompt) => ['-p', prompt, '--allow-all'] },
  async warnings({ stderr }, { env }) {
    // With no terminal, only its log tells of a bad hook or server.
    const folder = join(env.HOME, '.copilot/logs');
    const logs = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
    return [
      ...complaintsIn(stderr),
      ...complaintsIn(logs.join('\n')).filter((line) => /hook|mcp|skill/i.test(line) && !ALWAYS_LOGGED.test(line)),
    ];
  },
  shellCall: (command) => ({ name: 'bash', input: { command, description: 'Run it' } }),
  mcpCall: (tool, input) => ({ name: `hub-${tool}`, input }),
  failingCall: { name: 'view', input: { path: 'missing.txt' } },
  subagentSteps: (prompt) => [
    { name: 'task', input: { name: 'help', description: 'Help', prompt, agent_type: 'explore', mode: 'sync' } },
  ],
  refusal: /permission/i,
};
