import type { Command } from 'commander';

export function addWiringCommands(_program: Command): void {}
