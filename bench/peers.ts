import { cachedPackage } from '../scripts/cachedPackage.mjs';

const VERSIONS = { 'cc-safety-net': '2.4.5' };

export const peerFolder = (name) => cachedPackage(name, VERSIONS[name]);
