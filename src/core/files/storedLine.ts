/** A line of one of our own files as an object, or undefined when it is damaged. */
export function parseStoredLine<T extends object = object>(line: string): T | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return typeof value === 'object' && value !== null ? (value as T) : undefined;
  } catch {
    return undefined;
  }
}

/** Whether something that was read back is an object with text under each of these names. */
export function hasTexts(value: unknown, ...names: string[]): boolean {
  return names.every((name) => typeof (value as Record<string, unknown> | undefined)?.[name] === 'string');
}
