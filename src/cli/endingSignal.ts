/** Aborts when this process is asked to end. Asking again ends it at once. */
export function endingSignal(): AbortSignal {
  const ending = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => ending.abort());
  return ending.signal;
}

/** Makes a signal end this process between two tasks, so that files which change together are not left half-way. */
export function endBetweenTasks(): void {
  const end = (signal: NodeJS.Signals): void => {
    const isHandledByCommand = process.listenerCount(signal) > 1;
    if (!isHandledByCommand) dieOf(signal);
  };
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, end);
}

/** A shell stops a loop or a script only for a command that died of the signal. */
export function dieOf(signal: NodeJS.Signals): void {
  process.removeAllListeners(signal).kill(process.pid, signal);
}
