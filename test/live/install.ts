// Runs first outside the namespace, to install the harnesses that the cache lacks. Vitest then only finds them.
import { cachedPackage } from '../../scripts/cachedPackage.mjs';
import { drivers } from './harnesses';

const installFolders = Object.fromEntries(
  drivers.map((driver) => [driver.id, cachedPackage(driver.package, driver.version)]),
);

/** Tests see a cleared environment that does not name the cache, so the folders are handed to them. */
export default function setup(project) {
  project.provide('installFolders', installFolders);
}
