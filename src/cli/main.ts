import { Command, CommanderError } from 'commander';
import { hasCode, messageOf } from '../core/errors';
import { VERSION } from '../core/product';
import { addDelegationCommands } from './delegationCommands';
import { addGuardCommands } from './guardCommands';
import { addHubCommands } from './hubCommands';
import { addMemoryCommands } from './memoryCommands';
import { addRelayCommands } from './relayCommands';
import { addSharingCommands } from './sharingCommands';
import { addTeamCommands } from './teamCommands';
import { addWiringCommands } from './wiringCommands';

const BAD_USAGE = 2;

// A command's own code is imported only when it runs, which keeps every start short.
const program = new Command('harness-hub')
  .description('One memory, one guard and one AGENTS.md under every AI coding assistant you use.')
  .version(VERSION)
  .exitOverride();
program.commandsGroup('Wiring:');
addWiringCommands(program);
addSharingCommands(program);
addMemoryCommands(program);
addGuardCommands(program);
addRelayCommands(program);
addDelegationCommands(program);
addTeamCommands(program);
addHubCommands(program);

// As in `harness-hub export | head`.
process.stdout.on('error', (error) => process.exit(hasCode(error, 'EPIPE') ? 0 : 1));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : BAD_USAGE;
  } else {
    console.error(`harness-hub: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}
