import { type Command, InvalidArgumentError, Option } from 'commander';
import { limitOption } from './options';

export function addRelayCommands(program: Command): void {
  program.commandsGroup('Relay:');
  program
    .command('agents')
    .description('list the sessions at work in this project, by the names that messages go to')
    .option('--all-projects', "list every project's")
    .addOption(asOption())
    .option('--json', 'print an array')
    .action(async (options) => (await import('../commands/relay')).listAgents(options));
  program
    .command('send')
    .description('send a session a message')
    .argument('<name>', 'from `agents`; with --reply, the id of a message')
    .argument('<text...>', 'or - to read it from stdin')
    .addOption(new Option('--ask', 'want an answer, and wait up to 50 s for it').conflicts('reply'))
    .option('--reply', 'answer a message that you got')
    .addOption(asOption())
    .option('--json', 'print the message')
    .action(async (name, words, options) => (await import('../commands/relay')).send(name, words.join(' '), options));
  program
    .command('inbox')
    .description('read your new messages')
    .option('--history', 'print the latest messages with their states instead, and take none')
    .addOption(limitOption(50, 5000))
    .addOption(asOption())
    .option('--json', 'print an array')
    .action(async (options) => (await import('../commands/relay')).readInbox(options));
}

function asOption(): Option {
  return new Option('--as <word>', 'for an agent with no hooks: take part as shell-<word>').argParser((word) => {
    if (/^[a-z\d][\w-]{0,23}$/i.test(word)) return word.toLowerCase().replace(/^shell-(?=.)/, '');
    throw new InvalidArgumentError('Give up to 24 letters, digits, "-" and "_".');
  });
}
