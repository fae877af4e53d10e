export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether a system call failed with one of the given codes. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException | undefined)?.code ?? '');
}

/** The result of a file operation, or undefined when its path does not exist. */
export function unlessMissing<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}

/** For a look or a cache whose failure, whatever the cause, only means that there is no answer. */
export function unlessFailing<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}

/** The result of a file operation, or undefined when the system will not do it, as on a full or read-only disk. */
export function unlessRefused<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    // A path with a NUL in it is refused before any system call.
    if ((error as NodeJS.ErrnoException).syscall || hasCode(error, 'ERR_INVALID_ARG_VALUE')) return undefined;
    throw error;
  }
}

/** Work was cut short because this hub is ending. The request is worth sending again, to the next one. */
export class HubClosing extends Error {}
