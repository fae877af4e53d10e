import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/** The command that runs the protocol's own reference server. It serves stdio unless told otherwise. */
export const EVERYTHING = [process.execPath, require.resolve('@modelcontextprotocol/server-everything/dist/index.js')];
