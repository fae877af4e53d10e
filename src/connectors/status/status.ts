import { lastSeen } from '../../core/lastSeen';
import { isOutdated } from '../../core/runtime';
import { ConfigError, orConfigError } from '../configError';
import type { Harness, InstalledHook } from '../harness';
import { isAsset, isInConfig, type Part } from '../parts';
import { connectionAt, isPresent } from '../planning/connection';
import type { Draft } from '../planning/draft';
import { partsInUse } from '../planning/manifest';
import { checkRoomForPluginServer } from '../planning/pluginServer';
import { findOurs } from '../planning/recognize';
import { reconcile, without } from '../planning/reconcile';
import { checkShape } from '../planning/shape';
import type { EntryStatus, HarnessStatus } from '../report';
import { type Site, sitesOf } from '../site';
import { entriesAmong } from './entries';

type Condition = Omit<HarnessStatus, 'id' | 'name' | 'lastEvent'>;

const NOTHING = { entries: [], drift: [], updateAvailable: false };

export function statusOf(draft: Draft, harness: Harness): HarnessStatus {
  const { id, name } = harness;
  const found = orConfigError(() => sitesOf(draft, harness).map((site) => conditionAt(draft, harness, site)));
  const condition = found instanceof ConfigError ? unreadable(found) : found.reduce(merged);
  const lastEvent = lastSeen(draft.paths, id) ?? null;
  const uninstalledByUser = draft.manifest.connections[id]?.length === 0 && condition.entries.length === 0;
  return { id, name, ...condition, lastEvent, ...(uninstalledByUser && { uninstalledByUser }) };
}

/** By the manifest, or by their files where it has no record of them. */
export function connectedAmong(draft: Draft, harnesses: readonly Harness[]): Harness[] {
  return harnesses.filter(
    (harness) => draft.manifest.connections[harness.id]?.length || statusOf(draft, harness).state === 'connected',
  );
}

/** What the user must still do before a connected harness runs our hooks. */
export function stepsLeftFor(draft: Draft, harness: Harness): string[] {
  const { review } = harness.wiring;
  if (!review) return [];
  const reviews = orConfigError(() =>
    sitesOf(draft, harness).map((site) =>
      review(site, installedHooks(draft, connectionAt(draft, harness, site)?.parts ?? [])),
    ),
  );
  if (reviews instanceof ConfigError) return [reviews.message];
  return [
    ...new Set(reviews.flatMap(({ pendingTrust, switchedOff }) => [pendingTrust ?? [], switchedOff ?? []].flat())),
  ];
}

function conditionAt(draft: Draft, harness: Harness, site: Site): Condition {
  if (!isPresent(draft, harness, site)) return { state: 'absent', ...NOTHING };
  const wanted = harness.wiring.parts(site);
  const written = connectionAt(draft, harness, site)?.parts;
  for (const part of wanted.filter(isInConfig)) checkShape(draft.document(part.file), part);
  checkRoomForPluginServer(draft, harness, site);

  // Entries may be there with no record, as when the config came from another machine. Shared ones prove nothing.
  const unrecorded = (): EntryStatus[] => entriesAmong(draft, without(draft, wanted, partsInUse(draft.manifest)));
  if (!written && unrecorded().every(isAsset)) return { state: 'detected', ...NOTHING };

  // Drift is what differs both from what we wrote and from what we want. The rest is an update.
  const toDo = findingsFor(draft, harness, wanted);
  const altered = written && toDo.size > 0 ? [...findingsFor(draft, harness, written)] : [];
  const drift = altered.flatMap(([subject, line]) => (toDo.has(subject) && line) || []);
  const differs =
    toDo.size > drift.length || (written !== undefined && JSON.stringify(written) !== JSON.stringify(wanted));
  return {
    state: drift.length > 0 ? 'drifted' : 'connected',
    entries: entriesAmong(draft, [...wanted, ...(written ?? [])]),
    drift,
    updateAvailable: differs && !isOutdated(draft.paths),
    ...harness.wiring.review?.(site, installedHooks(draft, wanted)),
  };
}

/** What a plan for these parts would mend, by subject, with a line unless only a skill's source has moved on. */
function findingsFor(draft: Draft, harness: Harness, parts: readonly Part[]): Map<string, string> {
  const trial = draft.another();
  const error = orConfigError(() => reconcile(trial, harness, parts));
  const findings = new Map(
    trial.findings.map(({ subject, fault }) => [subject, fault === 'is out of date' ? '' : `${subject} ${fault}.`]),
  );
  return error instanceof ConfigError ? findings.set(error.file, error.message) : findings;
}

function installedHooks(draft: Draft, parts: readonly Part[]): InstalledHook[] {
  return parts
    .flatMap((part) => (part.kind === 'hook' ? findOurs(draft.document(part.file).data, part, draft) : []))
    .map(({ name, path, value }) => ({
      event: name,
      position: path.filter((step) => typeof step === 'number'),
      handler: value,
    }));
}

function unreadable({ fault }: ConfigError): Condition {
  return { state: 'unreadable', ...NOTHING, error: fault };
}

/** For a harness that is connected at several roots. */
function merged(a: Condition, b: Condition): Condition {
  return {
    ...b,
    ...a,
    state: b.state === 'drifted' ? b.state : a.state,
    entries: [...a.entries, ...b.entries],
    drift: [...a.drift, ...b.drift],
    updateAvailable: a.updateAvailable || b.updateAvailable,
  };
}
