import type { Command } from 'commander';

const workers = (): Promise<typeof import('../commands/workers')> => import('../commands/workers');

export function addDelegationCommands(program: Command): void {
  program.commandsGroup('Workers and hand-off:');
  program
    .command('spawn')
    .description('run a task headless in a harness; its result comes as a message')
    .argument('<id>', 'the harness')
    .argument('<task...>', 'what to do, or - to read it from stdin')
    .option('--worktree', 'work in a new git worktree, on a new branch')
    .option('--wait', 'wait for the result and print it; Ctrl+C cancels the worker')
    .option('--json', 'print JSON')
    .action(async (id, words, options) => (await workers()).spawn(id, words.join(' '), options));
  program
    .command('workers')
    .description("list this project's workers")
    .option('--all-projects', 'list those of every project')
    .option('--json', 'print JSON')
    .action(async (options) => (await workers()).list(options));
  program
    .command('cancel')
    .description('end a worker and all its processes')
    .argument('<name>', 'the worker')
    .option('--json', 'print JSON')
    .action(async (name, options) => (await workers()).cancel(name, options));
  program
    .command('handoff')
    .description("continue a session in another harness, which gets a brief of that session's work")
    .argument('<name>', "an agent's name, or the id of a stored session")
    .argument('<id>', 'the harness to open')
    .option('--print', 'print the brief instead, as it does with no terminal')
    .option('--json', 'print the brief and its folder as JSON')
    .action(async (name, id, options) => (await import('../commands/handoff')).handoff(name, id, options));
}
