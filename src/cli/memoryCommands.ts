import { type Command, InvalidArgumentError } from 'commander';

const load = (): Promise<typeof import('./commands/memory')> => import('./commands/memory');
const MOST_RESULTS = 1000;

export function addMemoryCommands(program: Command): void {
  program.commandsGroup("This project's memory:");
  program
    .command('search')
    .description('find notes and past work')
    .argument('<query...>')
    .option('--limit <count>', 'the most results to show', parseLimit, 10)
    .option('--json', 'print an array of records')
    .action(async (words, options) => (await load()).search(words.join(' '), options));
  program
    .command('remember')
    .description('store a note')
    .argument('<text...>')
    .option('--json', 'print the record')
    .action(async (words, options) => (await load()).remember(words.join(' '), options));
  program
    .command('forget')
    .description('delete records for good')
    .argument('<id...>')
    .option('--json', 'print what was forgotten')
    .action(async (ids, options) => (await load()).forget(ids, options));
  program
    .command('import')
    .description('add the records of a file that export wrote')
    .argument('<file>', 'a record a line, or - for stdin')
    .option('--json', 'print the counts')
    .action(async (file, options) => (await import('./commands/import')).importFile(file, options));
  program
    .command('export')
    .description('print all records, a line of JSON each')
    .option('--json', 'accepted; the output is always JSON')
    .action(async () => (await load()).exportAll());
}

function parseLimit(text: string): number {
  const limit = Number(text);
  if (Number.isInteger(limit) && limit >= 1 && limit <= MOST_RESULTS) return limit;
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MOST_RESULTS}.`);
}
