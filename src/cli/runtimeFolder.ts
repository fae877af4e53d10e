import { fileURLToPath } from 'node:url';

/** The folder of the bundle that is running, where every chunk of it lies. */
export function thisRuntimeFolder(): string {
  return fileURLToPath(new URL('.', import.meta.url));
}
