import { join } from 'node:path';
import { HubClient } from '../../src/hookServer/client';
import { installRuntime } from '../../src/shims/install';
import { runtimeFolder } from './sandbox';
import { useSandbox } from './useSandbox';

/** A sandbox with the launchers installed, as connecting would leave it. */
export function useInstalled(options?) {
  const sandbox = useSandbox(options);
  installRuntime(sandbox.machine, { folder: runtimeFolder, host: 'cli' });
  return sandbox;
}

export function clientOf(sandbox) {
  return new HubClient(sandbox.machine, runtimeFolder);
}

/** Runs the launcher as a harness does, with this text on stdin. */
export function launch(sandbox, harness, event, input, options?) {
  const args = [harness, event, '--managed-by=harness-hub'];
  if (process.platform !== 'win32') return sandbox.run(join(sandbox.paths.bin, 'hook'), args, { input, ...options });
  return sandbox.run(`"${join(sandbox.paths.bin, 'hook.cmd')}"`, args, { input, shell: true, ...options });
}

/** One session of a Claude-style harness. Each step resolves to the text that the hook injected, if any. */
export function sessionIn(
  sandbox,
  { harness = 'claude-code', id = 'session-1', cwd = sandbox.project, env = {} } = {},
) {
  const print = async (event, fields = {}) => {
    const payload = JSON.stringify({ session_id: id, cwd, hook_event_name: event, ...fields });
    const { code, stdout, stderr } = await launch(sandbox, harness, event, payload, { env });
    if (code !== 0) throw new Error(`The ${event} hook exited with ${code}: ${stderr}`);
    return stdout;
  };
  const fire = async (event, fields?) => {
    const stdout = await print(event, fields);
    return stdout ? JSON.parse(stdout).hookSpecificOutput.additionalContext : '';
  };
  return {
    print,
    fire,
    start: (source = 'startup') => fire('SessionStart', { source }),
    prompt: (prompt) => fire('UserPromptSubmit', { prompt }),
    answer: (text) => fire('Stop', { last_assistant_message: text }),
    shell: (command, stdout = '') =>
      fire('PostToolUse', { tool_name: 'Bash', tool_input: { command }, tool_response: { stdout } }),
  };
}
