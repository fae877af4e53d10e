import { Argument, type Command, Option } from 'commander';
import { HARNESSES } from '../../connectors/registry';

const loadServers = (): Promise<typeof import('../commands/servers')> => import('../commands/servers');
const loadSkills = (): Promise<typeof import('../commands/skills')> => import('../commands/skills');
const loadDrafts = (): Promise<typeof import('../commands/skillDrafts')> => import('../commands/skillDrafts');

export function addSharingCommands(program: Command): void {
  program.commandsGroup('Your own servers and skills:');
  const ids = HARNESSES.map(({ id }) => id);

  // A subcommand's `--json` is taken by its parent, so its action reads the options of both.
  program
    .command('servers')
    .description('show your MCP servers, the harnesses that have each, and where copies differ')
    .option('--json', 'print JSON')
    .action(async (options) => (await loadServers()).listServers(options))
    .command('copy')
    .description('write a server into other harnesses, each in its own shape')
    .argument('<name>', 'the server')
    .addArgument(new Argument('<id...>', 'the harnesses').choices(ids))
    .addOption(new Option('--from <id>', 'whose copy to take, where copies differ').choices(ids))
    .option('--project', "write into this project's files, with references in place of secrets")
    .option('--replace', 'replace a different server of that name')
    .option('--all-tools', 'copy a server whose tools are filtered, although the copy offers them all')
    .option('--dry-run', 'show the entries, and write nothing')
    .action(async (name, to, _, command) => (await loadServers()).copyServer(name, to, command.optsWithGlobals()));
  const skills = program
    .command('skills')
    .description('show your skills, and the harnesses that have each')
    .option('--json', 'print JSON')
    .action(async (options) => (await loadSkills()).listSkills(options));
  skills
    .command('share')
    .description('link a skill into every harness on this machine')
    .argument('<folder>', 'the folder that holds its SKILL.md')
    .option('--dry-run', 'show the changes as a diff, and make none')
    .action(async (folder, _, command) => (await loadSkills()).shareSkill(folder, command.optsWithGlobals()));
  skills
    .command('suggest')
    .description("show the procedures and fixes that recur in this project's sessions, and your drafts")
    .action(async () => (await loadDrafts()).suggest(skills.opts()));
  skills
    .command('dismiss')
    .description('never suggest this again')
    .argument('<id>', 'the suggestion')
    .action(async (id) => (await loadDrafts()).dismiss(id, skills.opts()));
  skills
    .command('draft')
    .description('write a SKILL.md for you to edit, where no harness loads it')
    .argument('<id>', 'a suggestion or a session')
    .action(async (id) => (await loadDrafts()).draft(id, skills.opts()));
  skills
    .command('polish')
    .description('have a harness rework a draft as a worker, and show its version as a diff')
    .argument('<name>', 'the draft')
    .addArgument(new Argument('<id>', 'the harness').choices(ids))
    .action(async (name, id) => (await loadDrafts()).polish(name, id, skills.opts()));
  skills
    .command('install')
    .description('check a draft, and link it into every harness on this machine')
    .argument('<name>', 'the draft')
    .action(async (name) => (await loadDrafts()).install(name, skills.opts()));
}
