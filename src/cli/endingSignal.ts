/** Aborts when this process is asked to end. Asking again ends it at once. */
export function endingSignal(): AbortSignal {
  const ending = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => ending.abort());
  return ending.signal;
}
