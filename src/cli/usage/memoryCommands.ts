import { type Command, Option } from 'commander';
import { RECORD_KINDS } from '../../core/records';
import { limitOption } from './options';

const load = (): Promise<typeof import('../commands/memory')> => import('../commands/memory');
const loadControl = (): Promise<typeof import('../commands/memoryControl')> => import('../commands/memoryControl');

export function addMemoryCommands(program: Command): void {
  program.commandsGroup("This project's memory:");
  program
    .command('search')
    .description('find notes and past work; with only filters, list the newest')
    .argument('[query...]')
    .option('--harness <id>', 'only what this harness did')
    .addOption(new Option('--kind <kind>', 'only records of this kind').choices(RECORD_KINDS))
    .option('--since <time>', 'a date, or words such as "last week"')
    .option('--until <time>', 'the same')
    .option('--file <path>', 'only what touched or names this file')
    .option('--all-projects', 'search every project')
    .addOption(limitOption(10))
    .option('--json', 'print an array of records')
    .action(async (words, options, command) => {
      const { harness, kind, since, until, file } = options;
      if (words.length === 0 && !(harness || kind || since || until || file))
        command.error('error: give a query or a filter');
      await (await load()).search(words.join(' '), options);
    });
  program
    .command('sessions')
    .description('list sessions, newest first')
    .addOption(limitOption(20))
    .option('--json', 'print an array')
    .action(async (options) => (await load()).sessions(options));
  program
    .command('show')
    .description("summarize a record's session, and what was recalled into it")
    .argument('<id>')
    .option('--turns', 'also print every turn')
    .option('--json', 'print an object')
    .action(async (id, options) => (await load()).show(id, options));
  program
    .command('remember')
    .description('store a note')
    .argument('<text...>')
    .option('--personal', 'it holds in every project')
    .option('--pin', 'it leads every digest')
    .option('--json', 'print the record')
    .action(async (words, options) => (await load()).remember(words.join(' '), options));
  program
    .command('forget')
    .description('delete records for good')
    .argument('[id...]')
    .option('--session', 'with the whole session that each is in')
    .addOption(
      new Option('--project [path]', 'everything of this project, or of the one that was at that path').conflicts(
        'session',
      ),
    )
    .option('--json', 'print what was forgotten')
    .action(async (ids, options, command) => {
      if (ids.length > 0 === Boolean(options.project)) command.error('error: give either ids or --project');
      await (await loadControl()).forget(ids, options);
    });
  program
    .command('import')
    .description('add the sessions that your harnesses already hold, or the records of a file that export wrote')
    .argument('[file]', 'a record a line, or - for stdin')
    .option('--all-projects', 'take the history of every project, without asking')
    .option('--dry-run', 'only list the history that would be read')
    .option('--include-forgotten', 'also take what you have forgotten, and sessions that you paused')
    .option('--json', 'print the counts')
    .action(async (file, options, command) => {
      if (file === undefined) return (await import('../commands/importHistory')).importHistory(options);
      if (options.allProjects || options.dryRun) command.error('error: --all-projects and --dry-run take no file');
      await (await import('../commands/import')).importFile(file, options);
    });
  program
    .command('export')
    .description('print all records, a line of JSON each')
    .option('--personal', 'print the personal notes instead')
    .option('--json', 'accepted; the output is always JSON')
    .action(async (options) => (await load()).exportAll(options));
  addControlCommands(program);
}

function addControlCommands(program: Command): void {
  for (const [name, capture] of [
    ['pause', false],
    ['resume', true],
  ] as const) {
    program
      .command(name)
      .description(`${name} capture everywhere`)
      .option('--project', 'in this project only')
      .option('--json', 'print an object')
      .action(async (options) => (await loadControl()).setCapture(capture, options));
  }
  program
    .command('projects')
    .description('list the projects that have a memory')
    .option('--json', 'print an array')
    .action(async (options) => (await loadControl()).projects(options));
  program
    .command('reunite')
    .description('give this project the memory that it had before it moved')
    .argument('<path>', 'where it was')
    .option('--json', 'print the count')
    .action(async (path, options) => (await loadControl()).reunite(path, options));
}
