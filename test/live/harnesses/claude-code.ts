import type { Driver } from '../driver';

export const claudeCode: Driver = {
  id: 'claude-code',
  package: '@anthropic-ai/claude-code',
  version: '2.1.358',
  program: `@anthropic-ai/claude-code-linux-${process.arch}/claude`,
  quick: true,
  configure(sandbox, modelUrl) {
    sandbox.write('.claude/settings.json', '{\n  "includeCoAuthoredBy": false\n}\n');
    return {
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_AUTH_TOKEN: 'made-up',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_TMPDIR: sandbox.folder('claude-tmp'),
      XDG_RUNTIME_DIR: sandbox.folder('claude-run'),
    };
  },
  skipWelcome(sandbox) {
    const projects = { [sandbox.project]: { hasTrustDialogAccepted: true } };
    sandbox.write('.claude.json', JSON.stringify({ hasCompletedOnboarding: true, projects }));
  },
  promptArgs: (prompt) => [
    ...['-p', prompt, '--permission-mode', 'default', '--allowedTools', 'Bash'],
    ...['--output-format', 'stream-json', '--verbose', '--include-hook-events'],
  ],
  // It refuses this mode to root, which the suite is inside its own namespace, unless told that it is in a sandbox.
  careless: {
    promptArgs: (prompt) => ['-p', prompt, '--permission-mode', 'bypassPermissions'],
    env: { IS_SANDBOX: '1' },
  },
  async warnings({ stdout, stderr }) {
    // With no terminal a failed hook or server prints nothing, but the event stream tells of it.
    const events = stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    const failures = [
      ...events.filter((event) => event.subtype === 'hook_response' && (event.outcome !== 'success' || event.stderr)),
      ...events.flatMap((event) => event.mcp_servers ?? []).filter((server) => server.status === 'failed'),
      ...events.flatMap((event) => event.permission_denials ?? []),
    ];
    return [...stderr.split('\n').filter(Boolean), ...failures.map((failure) => JSON.stringify(failure))];
  },
  shellCall: (command) => ({ name: 'Bash', input: { command } }),
  mcpCall: (tool, input) => ({ name: `mcp__hub__${tool}`, input }),
  failingCall: { name: 'Bash', input: { command: 'false' } },
  subagentSteps: (prompt) => [
    {
      name: 'Agent',
      input: { description: 'Help', prompt, subagent_type: 'general-purpose', run_in_background: false },
    },
  ],
  refusal: /permission/i,
};
