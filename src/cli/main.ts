import { Command, CommanderError } from 'commander';
import { messageOf } from '../core/errors';
import { VERSION } from '../core/product';
import { addWiringCommands } from './wiringCommands';

const BAD_USAGE = 2;

// A command's own code is imported only when it runs, which keeps every start short.
const program = new Command('harness-hub')
  .description('One memory and one AGENTS.md under every AI coding assistant you use.')
  .version(VERSION)
  .exitOverride();
addWiringCommands(program);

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
