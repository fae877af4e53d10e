/** A line of one of our own files as an object, or undefined when it is damaged. */
export function parseStoredLine<T extends object = object>(line: string): T | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return typeof value === 'object' && value !== null ? (value as T) : undefined;
  } catch {
    return undefined;
  }
}
