import type { Log } from '../../core/log';
import type { HubPaths } from '../../core/paths';
import { clearProblem, reportProblem } from '../../core/problems';
import { storedProjects } from './projectFolders';
import type { Projects } from './projects';
import { SHED_FIRST_TO_LAST, type Sheddable, type Stock } from './shedding';

/** Going a little under the cap spares a rewrite for every few new records. */
const TARGET_SHARE = 0.9;
const SUBJECT = 'size cap';

type ProjectStock = Stock & { readonly key: string };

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
      const stocks = storedProjects(paths).flatMap(({ key }) =>
        projects
          .open(key)
          .store.stocksOf(what)
          .map((stock) => ({ key, ...stock })),
      );
      if (stocks.length === 0) break;
      // A record is on disk several times over, by how many words it has, so the excess is taken as a share of all.
      const wholeBulk = storedProjects(paths).reduce((sum, { key }) => sum + projects.open(key).store.savedBulk, 0);
      const excess = wholeBulk * (1 - (cap * TARGET_SHARE) / total()) + cap / 100;
      for (const { key, volume, hour, bulk } of oldestAmong(stocks, excess)) {
        await projects.open(key).store.shed(volume, { what, bulk, lastHour: hour });
      }
      if (!dropped.includes(what)) dropped.push(what);
    }
  }
  if (dropped.length === 0) return;
  const message = `Memory reached its cap of ${megabytes} MB, so the oldest ${dropped.join(' and ')} went. Notes stay. To keep more, raise "maxMegabytes" in ${paths.settings}.`;
  log(message);
  reportProblem(paths, { subject: SUBJECT, message });
}

/**
 * The oldest that make up `excess`, summed for each database, with the last hour among them. A database may span years,
 * and an import puts old records after new ones, so their order says nothing of their age.
 */
function oldestAmong(stocks: readonly ProjectStock[], excess: number): ProjectStock[] {
  const chosen = new Map<string, ProjectStock>();
  let wanted = excess;
  for (const stock of stocks.toSorted((a, b) => a.hour - b.hour)) {
    if (wanted <= 0) break;
    const database = `${stock.volume} ${stock.key}`;
    chosen.set(database, { ...stock, bulk: (chosen.get(database)?.bulk ?? 0) + Math.min(stock.bulk, wanted) });
    wanted -= stock.bulk;
  }
  return [...chosen.values()];
}
