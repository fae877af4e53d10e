import { type Command, Option } from 'commander';
import { ASSET_KINDS } from '../../core/team';

const load = (): Promise<typeof import('../commands/team')> => import('../commands/team');

export function addTeamCommands(program: Command): void {
  program.commandsGroup('Team:');
  const team = program.command('team').description('share skills, other assets and notes through a git remote');
  const command = (usage: string, description: string): Command =>
    team.command(usage).description(description).option('--json', 'print JSON');
  const onAsset = (usage: string, description: string): Command =>
    command(usage, description)
      .option('--remote <name>', 'the remote, where several are joined')
      .addOption(new Option('--kind <kind>', 'what it is, where that is not plain').choices(ASSET_KINDS));
  const reviewed = new Option('--reviewed <version>', 'the version that you read (default: that of the last diff)');

  command('join <git-url>', 'join a remote, which may be empty, and pull from it')
    .option('--trust', 'install its assets with no review')
    .option('--own', 'it is yours alone: carry all your notes both ways')
    .action(async (url, options) => (await load()).join(url, options));
  command('status', 'show the remotes, and what is installed or waits for review').action(async (options) =>
    (await load()).status(options),
  );
  onAsset('publish <path>', 'share a skill, an agent definition, a command, a rule pack, or the note with this id')
    .option('--dry-run', 'show what would be sent, and send nothing')
    .action(async (path, options) => (await load()).publish(path, options));
  command('pull [remote]', 'fetch what is new').action(async (remote, options) => (await load()).pull(remote, options));
  onAsset('diff <name>', 'show what an asset that waits for review would change').action(async (name, options) =>
    (await load()).diff(name, options),
  );
  onAsset('accept <name>', 'install an asset into every connected harness')
    .addOption(reviewed)
    .action(async (name, options) => (await load()).decide('teamAccept', name, options));
  onAsset('reject <name>', 'keep what you have, until the asset changes again')
    .addOption(reviewed)
    .action(async (name, options) => (await load()).decide('teamReject', name, options));
  onAsset('rollback <name>', 'go back to the version that you accepted before, or to none').action(
    async (name, options) => (await load()).decide('teamRollback', name, options),
  );
  command('trust [remote]', "install a remote's assets with no review, those that wait included")
    .option('--off', 'review them again')
    .action(async (remote, options) => (await load()).trust(remote, options));
  command('leave [remote]', "remove a remote, with its assets and teammates' notes").action(async (remote, options) =>
    (await load()).leave(remote, options),
  );
}
