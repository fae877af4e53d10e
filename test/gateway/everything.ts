import { join } from 'node:path';
import { repository } from '../support/sandbox';

/** The command that runs the protocol's own reference server. It serves stdio unless told otherwise. */
export const EVERYTHING = [
  process.execPath,
  join(repository, 'node_modules/@modelcontextprotocol/server-everything/dist/index.js'),
];
