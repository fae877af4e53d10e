/** A file that we will not touch as it stands. Nothing has been changed when this is thrown. */
export class ConfigError extends Error {
  constructor(
    readonly file: string,
    /** 1-based. A fault of the whole file is on line 1. */
    readonly line: number,
    cause: string,
  ) {
    super(`${file}:${line}: ${cause}`);
  }

  /** As plain data, for JSON and for other threads. */
  get fault(): { file: string; line: number; message: string } {
    return { file: this.file, line: this.line, message: this.message };
  }
}

/** The result of an operation, or the ConfigError that stopped it. */
export function orConfigError<T>(operation: () => T): T | ConfigError {
  try {
    return operation();
  } catch (error) {
    if (error instanceof ConfigError) return error;
    throw error;
  }
}
