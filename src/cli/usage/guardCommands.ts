import { type Command, InvalidArgumentError } from 'commander';
import { limitOption } from './options';

const UNIT_MS = { s: 1000, m: 60_000, h: 3_600_000 };
const LONGEST_PASS_HOURS = 24;

export function addGuardCommands(program: Command): void {
  program.commandsGroup('Guard and activity:');
  const guard = program.command('guard').description('explain a verdict, let a rule pass, or read the audit log');
  guard
    .command('check')
    .description('say what the guard makes of a shell command here, without running it')
    .argument('<command...>', 'the command, in quotes')
    .option('--powershell', 'read it as PowerShell')
    .option('--json', 'print the verdict and the findings')
    .action(async (words, options) => (await import('../commands/guardCheck')).check(words.join(' '), options));
  guard
    .command('rules')
    .description('list the rules in force in this project')
    .option('--json', 'print an array')
    .action(async (options) => (await import('../commands/guardCheck')).listRules(options));
  guard
    .command('allow')
    .description('let a rule pass once in this project; only from a terminal of your own')
    .argument('<rule...>')
    .option('--for <time>', 'for a while instead, such as 30m or 2h', parseLength)
    .action(async (rules, options) => (await import('../commands/guardAllow')).allow(rules, options.for));
  guard
    .command('log')
    .description("print this project's latest verdicts, and who decided")
    .option('--all-projects', "print every project's")
    .addOption(limitOption(50))
    .option('--json', 'print an array')
    .action(async (options) => (await import('../commands/guardLog')).printAuditLog(options));
  program
    .command('events')
    .description("print this project's latest events, a line of JSON each")
    .option('-f, --follow', 'print new ones as they come, instead')
    .option('--all-projects', "print every project's")
    .addOption(limitOption(100, 10_000))
    .option('--json', 'accepted; the output is always JSON')
    .action(async (options) => (await import('../commands/events')).printEvents(options));
}

function parseLength(text: string): number {
  const [, count, unit] =
    /^(\d+(?:\.\d+)?)\s*([smh])(?:ecs?|econds?|ins?|inutes?|rs?|ours?)?$/i.exec(text.trim()) ?? [];
  const ms = Number(count) * UNIT_MS[unit?.toLowerCase() as keyof typeof UNIT_MS];
  if (ms > 0 && ms <= LONGEST_PASS_HOURS * UNIT_MS.h) return ms;
  throw new InvalidArgumentError(
    `Give a time with its unit, such as 90s, 30m or 2h, of at most ${LONGEST_PASS_HOURS}h.`,
  );
}
