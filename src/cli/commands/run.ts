import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { isatty } from 'node:tty';
import { harnessWithId } from '../../connectors/registry';
import { type AttachedLaunch, attachedLaunch } from '../../connectors/running/attachedLaunch';
import { thisMachine } from '../../core/machine';
import { usersEnvironment } from '../../core/processes/usersEnvironment';
import { installRuntime } from '../../shims/install';
import { dieOf } from '../endingSignal';
import { thisRuntimeFolder } from '../runtimeFolder';

type Ending = [code: number | null, signal: NodeJS.Signals | null];

const SIGNALS = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'] as const;
/** A terminal sends these to the harness as well, and many take a second Ctrl+C for "quit". */
const FROM_KEYBOARD: readonly string[] = ['SIGINT', 'SIGQUIT'];

export async function run(id: string, args: readonly string[]): Promise<void> {
  const harness = harnessWithId(id);
  endAs(await runInForeground(attachedLaunch(thisMachine(), harness, args, process.cwd()), process.cwd()));
}

/** Gives a harness this terminal until it ends, and then removes the launch's files. */
export async function runInForeground(launch: AttachedLaunch, cwd: string): Promise<Ending> {
  try {
    installRuntime(thisMachine(), { folder: thisRuntimeFolder(), host: 'cli' });
    for (const warning of launch.warnings) console.error(`harness-hub: ${warning}`);
    return await inForeground(launch, cwd);
  } finally {
    launch.dispose();
  }
}

export function endAs([code, signal]: Ending): void {
  process.exitCode = signal ? 128 + constants.signals[signal] : (code ?? 1);
  if (signal && SIGNALS.some((each) => each === signal)) dieOf(signal);
}

async function inForeground({ command, args, env }: AttachedLaunch, cwd: string): Promise<Ending> {
  // Our launcher sets this to run on the editor's executable. It would make any Electron app start as Node.
  const child = spawn(command, args, {
    cwd,
    stdio: 'inherit',
    env: { ...usersEnvironment(env), ELECTRON_RUN_AS_NODE: undefined },
  });
  const hasTerminal = [0, 1, 2].some(isatty);
  const passOn = (signal: NodeJS.Signals): void => {
    if (!hasTerminal || !FROM_KEYBOARD.includes(signal)) child.kill(signal);
  };
  for (const signal of SIGNALS) process.on(signal, passOn);
  try {
    return (await once(child, 'exit')) as Ending;
  } finally {
    for (const signal of SIGNALS) process.off(signal, passOn);
  }
}
