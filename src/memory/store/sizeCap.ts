import type { Log } from '../../core/log';
import type { HubPaths } from '../../core/paths';
import { clearProblem, reportProblem } from '../../core/problems';
import { storedProjects } from './projectFolders';
import type { Projects } from './projects';
import { SHED_FIRST_TO_LAST, type Sheddable } from './shedding';

/** Going a little under the cap spares a rewrite for every few new records. */
const TARGET_SHARE = 0.9;
/** A record's text is on disk about this many times over: in its database, and as a copy and postings in the index. */
const BYTES_PER_CHARACTER = 2.5;
const SUBJECT = 'size cap';

/** Brings the whole store under its cap, across all projects, and says so if that took anything. */
export async function enforceSizeCap(projects: Projects, paths: HubPaths, megabytes: number, log: Log): Promise<void> {
  const cap = megabytes * 2 ** 20;
  const total = (): number => storedProjects(paths).reduce((sum, { bytes }) => sum + bytes, 0);
  if (total() < cap * 0.5) clearProblem(paths, SUBJECT);
  if (total() <= cap) return;

  for (const { key } of storedProjects(paths)) await projects.save(await projects.openWhole(key));
  const dropped: Sheddable[] = [];
  for (const what of SHED_FIRST_TO_LAST) {
    while (total() > cap * (dropped.includes(what) ? TARGET_SHARE : 1)) {
      const [oldest] = storedProjects(paths)
        .flatMap(({ key }) =>
          projects
            .open(key)
            .store.volumesWith(what)
            .map((volume) => ({ key, ...volume })),
        )
        .sort((a, b) => a.seconds - b.seconds);
      if (!oldest) break;
      const bulk = (total() - cap * TARGET_SHARE) / BYTES_PER_CHARACTER + cap / 100;
      await projects.open(oldest.key).store.shed(oldest.number, { what, bulk });
      if (!dropped.includes(what)) dropped.push(what);
    }
  }
  if (dropped.length === 0) return;
  const message = `Memory reached its cap of ${megabytes} MB, so the oldest ${dropped.join(' and ')} went. Notes stay. To keep more, raise "maxMegabytes" in ${paths.settings}.`;
  log(message);
  reportProblem(paths, { subject: SUBJECT, message });
}
