import { Argument, type Command, Option } from 'commander';
import { HARNESSES } from '../../connectors/registry';

export function addWiringCommands(program: Command): void {
  program.commandsGroup('Wiring:');
  const ids = HARNESSES.map(({ id }) => id);
  const reporting = (name: string, description: string): Command =>
    program.command(name).description(description).option('--json', 'print JSON');
  const changing = (name: string, description: string): Command =>
    reporting(name, description).option('--dry-run', 'show the changes as a diff, and make none');
  const wiring = (name: string, description: string): Command =>
    changing(name, description)
      .option('--project', "use this project's config, which can be committed, and not your own")
      .addOption(
        new Option('--local', "use this project's config, but only what stays out of git").implies({ project: true }),
      );

  wiring('setup', 'connect every detected harness, but those that you took out').action(async (options) =>
    (await import('../commands/connect')).setup(options),
  );
  wiring('connect', 'connect, repair or update harnesses')
    .addArgument(new Argument('<id...>', 'the harnesses').choices(ids))
    .action(async (chosen, options) => (await import('../commands/connect')).connect(chosen, options));
  wiring('uninstall', 'remove our entries from harnesses; the memory stays, unless you --purge')
    .addArgument(new Argument('[id...]', 'the harnesses, or none for all').choices(ids))
    .addOption(
      new Option('--purge', 'remove all that we made, in projects too, and delete the memory').conflicts([
        'project',
        'local',
      ]),
    )
    .option('--yes', 'with --purge, do not ask first')
    .action(async (chosen, options, command) => {
      if (!options.purge) return (await import('../commands/connect')).uninstall(chosen, options);
      if (chosen.length > 0) command.error('error: --purge is for every harness, so it takes no id');
      await (await import('../commands/purge')).purge(options);
    });
  program
    .command('run')
    .description("start a harness with the hub attached for this run only, changing none of the harness's files")
    .usage('<id> [-- args...]')
    .addArgument(new Argument('<id>', 'the harness').choices(ids))
    .argument('[args...]', "the harness's own arguments")
    .action(async (id, args) => (await import('../commands/run')).run(id, args));
  changing('sync', "copy this project's AGENTS.md to the connected harnesses that would miss it")
    .option('--force', 'overwrite a copy that was edited')
    .option('--stop', 'remove the copies and stop syncing this project')
    .action(async (options) => (await import('../commands/sync')).sync(options));
  reporting(
    'doctor',
    'run our hooks and MCP server as each harness would, and say what is wrong and how to mend it',
  ).action(async (options) => (await import('../commands/doctor')).doctor(options));
}
