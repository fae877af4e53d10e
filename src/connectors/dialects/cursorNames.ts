/** Cursor's names for the events that we use. Grok reads its hook file too. */
export const CURSOR_NAMES = {
  SessionStart: 'sessionStart',
  UserPromptSubmit: 'beforeSubmitPrompt',
  PreToolUse: 'preToolUse',
  PostToolUse: 'postToolUse',
  PostToolUseFailure: 'postToolUseFailure',
  Answer: 'afterAgentResponse',
  Stop: 'stop',
  SubagentStart: 'subagentStart',
  SubagentStop: 'subagentStop',
  PreCompact: 'preCompact',
  SessionEnd: 'sessionEnd',
};
