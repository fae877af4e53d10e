#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { hasCode, messageOf } from '../core/errors';
import { VERSION } from '../core/product';
import { endBetweenTasks } from './endingSignal';
import { addDelegationCommands } from './usage/delegationCommands';
import { addGuardCommands } from './usage/guardCommands';
import { addHubCommands } from './usage/hubCommands';
import { addMemoryCommands } from './usage/memoryCommands';
import { addRelayCommands } from './usage/relayCommands';
import { addTeamCommands } from './usage/teamCommands';

const BAD_USAGE = 2;
const GROUPS = [
  addMemoryCommands,
  addGuardCommands,
  addRelayCommands,
  addDelegationCommands,
  addTeamCommands,
  addHubCommands,
];

// As in `harness-hub export | head`.
process.stdout.on('error', (error) => process.exit(hasCode(error, 'EPIPE') ? 0 : 1));
endBetweenTasks();

try {
  await (await programFor(process.argv[2])).parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : BAD_USAGE;
  } else {
    console.error(`harness-hub: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}

/** A command's own code is imported only when it runs, which keeps every start short. */
async function programFor(command: string | undefined): Promise<Command> {
  const quick = programOf(GROUPS);
  if (quick.commands.some((each) => each.name() === command)) return quick;
  // These name the harnesses in their arguments, and so load them all.
  const [wiring, sharing] = await Promise.all([import('./usage/wiringCommands'), import('./usage/sharingCommands')]);
  return programOf([wiring.addWiringCommands, sharing.addSharingCommands, ...GROUPS]);
}

function programOf(groups: readonly ((program: Command) => void)[]): Command {
  const program = new Command('harness-hub')
    .description('One memory, one guard and one AGENTS.md under every AI coding assistant you use.')
    .version(VERSION)
    .showHelpAfterError('Add --help for the usage.')
    .exitOverride();
  for (const addCommands of groups) addCommands(program);
  return program;
}
