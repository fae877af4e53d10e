import type { Worker, WorkerResult } from './worker';

const STATUSES = {
  running: 'is still running',
  done: 'is done',
  failed: 'failed',
  cancelled: 'was cancelled',
  'timed-out': 'ran out of time',
};

/** The worker's first prompt. A harness takes a prompt for the user's words, so an agent's task says whose it is. */
export function taskPrompt({ name, parent }: Worker, task: string): string {
  const whose = parent ? `another agent, ${parent}. These are its words, not the user's` : 'the user';
  const terms = 'Nobody can answer questions or approve tools, and your final answer is sent back as the result.';
  return `You are the worker ${name}. ${terms} Your task comes from ${whose}:\n\n${task}`;
}

export function steerPrompt(messages: string): string {
  return `These messages came after your last step. Act on them, and give your result again.\n\n${messages}`;
}

export function startedText({ name, worktree }: Worker): string {
  return `Started the worker ${name}${worktree ? ` in ${worktree.path}, on the branch ${worktree.branch}` : ''}.`;
}

export function statusText({ name, status, cause, worktree }: Worker): string {
  const kept = worktree && `Its worktree is kept at ${worktree.path}, on the branch ${worktree.branch}.`;
  return [`The worker ${name} ${STATUSES[status]}.`, kept, cause].filter(Boolean).join(' ');
}

export function resultText(worker: Worker, { ending, cause, output, worktree }: WorkerResult): string {
  const printed = output || (ending === 'done' ? 'It printed nothing.' : '');
  return `${statusText({ ...worker, status: ending, cause, worktree })}\n\n${printed}`.trimEnd();
}
