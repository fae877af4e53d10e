/** The version that every file of the store names. Raising it needs a migration from each released one. */
export const STORE_FORMAT = 1;

export function refuseNewerFormat(file: string, format: number): void {
  if (format > STORE_FORMAT) throw new Error(`${file} was written by a newer Harness Hub. Update to use it.`);
}
