import { join } from 'node:path';

const SHELL_TOOLS = { 'claude-code': 'Bash', codex: 'Bash', qwen: 'run_shell_command' };

/** Sends the hooks that a harness would. No command in them is run. */
export class Session {
  constructor(scratch, harness, id) {
    Object.assign(this, { scratch, harness, id });
    this.fire('SessionStart', { source: 'startup' });
  }

  /** What messages to it are addressed to. */
  get name() {
    const agents = JSON.parse(this.scratch.cli(['agents', '--json']));
    return agents.find(({ session }) => session === this.id).name;
  }

  prompt(prompt) {
    return this.fire('UserPromptSubmit', { prompt });
  }

  /** A command that has not ended, or that the guard stops. */
  begin(command) {
    return this.fire('PreToolUse', this.call(command));
  }

  shell(command, stdout = '') {
    return this.begin(command).fire('PostToolUse', { ...this.call(command), tool_response: { stdout } });
  }

  fail(command, error) {
    return this.begin(command).fire('PostToolUseFailure', { ...this.call(command), error });
  }

  file(tool, path) {
    const call = { tool_name: tool, tool_input: { file_path: join(this.scratch.project, path) } };
    return this.fire('PreToolUse', call).fire('PostToolUse', { ...call, tool_response: {} });
  }

  answer(text) {
    return this.fire('Stop', { last_assistant_message: text });
  }

  end() {
    return this.fire('SessionEnd');
  }

  call(command) {
    return { tool_name: SHELL_TOOLS[this.harness], tool_input: { command } };
  }

  fire(event, fields) {
    this.scratch.hook(this.harness, event, { session_id: this.id, ...fields });
    return this;
  }
}
