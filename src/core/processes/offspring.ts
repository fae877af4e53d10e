import { type ChildProcess, spawn } from 'node:child_process';

/** A child process and all that it started. */
export interface Offspring {
  askToEnd?(): void;
  kill(): Promise<unknown>;
  /** Leaves running whatever still is. */
  release?(): void;
}

/** A line on its input asks the group to end. The end of its input kills the group. */
const WATCHER = 'while read _; do kill -s TERM -- "-$0"; done; kill -s KILL -- "-$0"';

/** The options with which to spawn a child for `offspringOf`. A group takes in what a wrapper such as npx starts. */
export const IN_OWN_GROUP = { detached: process.platform !== 'win32', windowsHide: true };

/** Undefined for a child that could not be started. */
export function offspringOf(child: ChildProcess): Offspring | undefined {
  if (child.pid === undefined) return undefined;
  return IN_OWN_GROUP.detached ? groupOf(child.pid) : treeOf(child);
}

/** A shell sends the signals, so that the group is killed even when this process is. */
function groupOf(leader: number): Offspring {
  const watcher = spawn('/bin/sh', ['-c', WATCHER, `${leader}`], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const ended = endOf(watcher);
  // A write fails once the group has been killed.
  watcher.stdin.on('error', () => {});
  return {
    askToEnd: () => watcher.stdin.write('\n'),
    release: () => watcher.kill('SIGKILL'),
    kill(): Promise<unknown> {
      watcher.stdin.end();
      return ended;
    },
  };
}

/** Windows has neither groups nor a way to ask. */
function treeOf(child: ChildProcess): Offspring {
  return {
    async kill(): Promise<void> {
      // Once it has ended, its id may be another's.
      if (child.exitCode !== null) return;
      await endOf(spawn('taskkill', ['/pid', `${child.pid}`, '/t', '/f'], { stdio: 'ignore', windowsHide: true }));
    },
  };
}

function endOf(child: ChildProcess): Promise<unknown> {
  return new Promise((resolve) => child.on('exit', resolve).on('error', resolve));
}
