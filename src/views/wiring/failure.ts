/** An error as plain data, which can cross between threads with the place of its cause. */
export interface Failure {
  readonly message: string;
  readonly file?: string;
  readonly line?: number;
}

export function failureOf(error: unknown): Failure {
  const { message = String(error), file, line } = Object(error) as Partial<Failure>;
  return { message, file, line };
}
