import type { Driver } from '../driver';
import { listHooks, trustHooks } from './codexAppServer';

/** Every `codex exec` says this under the default approval policy, which the tests keep so that it can refuse a tool. */
const NOBODY_TO_ASK = /configured to ask a human for approval/;

export const codex: Driver = {
  id: 'codex',
  package: '@openai/codex',
  version: '0.177.4',
  program: '.bin/codex',
  quick: true,
  configure(sandbox, modelUrl) {
    sandbox.write(
      '.codex/config.toml',
      `model = "gpt-5.5"
model_provider = "scripted"

[model_providers.scripted]
name = "Scripted"
base_url = "${modelUrl}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
`,
    );
    // Codex warns when its own folder lies inside the temporary one.
    return { SCRIPTED_KEY: 'made-up', TMPDIR: sandbox.folder('codex-tmp') };
  },
  approve: trustHooks,
  skipWelcome(sandbox) {
    const trust = `[projects.${JSON.stringify(sandbox.project)}]\ntrust_level = "trusted"\n`;
    sandbox.write('.codex/config.toml', `${sandbox.read('.codex/config.toml')}\n${trust}`);
  },
  // Its daemon leaves an updater running, even when it is stopped. For a model that it knows, it offers a newer one.
  terminalArgs: ['--no-daemon', '--model', 'scripted'],
  promptArgs: (prompt) => ['exec', '--sandbox', 'danger-full-access', '--skip-git-repo-check', prompt],
  // Options of the user's own must not undo those of `run`.
  careless: {
    promptArgs: (prompt) => ['exec', '--dangerously-bypass-approvals-and-sandbox', '-c', 'model="gpt-5.5"', prompt],
  },
  async warnings({ stderr }, launch) {
    const { warnings, errors } = await listHooks(launch);
    const complaints = stderr.split('\n').filter((line) => /warn|error|fail/i.test(line) && !NOBODY_TO_ASK.test(line));
    return [...complaints, ...warnings, ...errors];
  },
  shellCall: (cmd) => ({ name: 'exec_command', input: { cmd } }),
  mcpCall: (name, input) => ({ namespace: 'mcp__hub', name, input }),
  subagentSteps: (message) => [
    { namespace: 'multi_agent_v1', name: 'spawn_agent', input: { message } },
    (results) => ({
      namespace: 'multi_agent_v1',
      name: 'wait_agent',
      input: { targets: [JSON.parse(/\{.*\}/.exec(results.at(-1))[0]).agent_id] },
    }),
  ],
  refusal: /approv|reject|cancel/i,
};
