// The opt-in look-ups. They are all that the guard ever sends anywhere.
import type { Inspection } from '../inspection';

type Ecosystem = 'npm' | 'PyPI';

interface Release {
  readonly version?: string;
  readonly time?: string;
}

const SPEC = {
  npm: /^((?:@[\w.-]+\/)?\w[\w.-]*)(?:@([^:/]+))?$/,
  PyPI: /^(\w[\w.-]*)(?:\[[\w,-]*\])?(?:(?:==|@)(\d[\w.!+]*)|[<>~!=@][^/]*)?$/,
};
const DAY_MS = 86_400_000;

export function lookUp(ecosystem: Ecosystem, spec: string, inspection: Inspection): void {
  const { osv, minimumAgeDays = 0, osvUrl = 'https://api.osv.dev' } = inspection.policy.settings.packages;
  if ((!osv && minimumAgeDays === 0) || !inspection.heeds('unchecked-package')) return;
  const [, name, wanted] = SPEC[ecosystem].exec(spec) ?? [];
  if (!name || /\.(?:tgz|whl|gz|zip)$/.test(name)) return;
  // Started at once, so that the look-ups of one install share the time.
  const check = async (): Promise<void> => {
    const { version, time } = await (ecosystem === 'npm' ? npmRelease : pypiRelease)(name, wanted, inspection);
    if (!version) throw new Error('There is no such release.');
    if (Date.now() - Date.parse(time ?? '') < minimumAgeDays * DAY_MS)
      inspection.flag('young-package', `${name}@${version}`);
    if (!osv) return;
    const { vulns = [] } = await get<{ vulns?: { id: string }[] }>(osvUrl, 'v1/query', inspection, {
      package: { name, ecosystem },
      version,
    });
    if (vulns.length > 0)
      inspection.flag(
        'vulnerable-package',
        `${name}@${version} (${vulns
          .slice(0, 3)
          .map(({ id }) => id)
          .join(', ')})`,
      );
  };
  const succeeded = check().then(
    () => true,
    () => false,
  );
  inspection.later(`look up ${ecosystem} ${spec}`, async () => {
    if (!(await succeeded)) inspection.flag('unchecked-package', spec);
  });
}

/** A range is taken for the latest release. */
async function npmRelease(name: string, wanted: string | undefined, inspection: Inspection): Promise<Release> {
  const { npmUrl = 'https://registry.npmjs.org' } = inspection.policy.settings.packages;
  type Table = Record<string, string | undefined>;
  const { time = {}, 'dist-tags': tags = {} } = await get<{ time?: Table; 'dist-tags'?: Table }>(
    npmUrl,
    name.replace('/', '%2f'),
    inspection,
  );
  const version = /^\d+\.\d+\.\d/.test(wanted ?? '') ? wanted : (tags[wanted ?? ''] ?? tags.latest);
  return { version, time: time[version ?? ''] };
}

async function pypiRelease(name: string, wanted: string | undefined, inspection: Inspection): Promise<Release> {
  const { pypiUrl = 'https://pypi.org' } = inspection.policy.settings.packages;
  const path = `pypi/${name}/${wanted ? `${wanted}/` : ''}json`;
  const { info, urls } = await get<{ info?: Release; urls?: { upload_time_iso_8601?: string }[] }>(
    pypiUrl,
    path,
    inspection,
  );
  return { version: info?.version, time: urls?.[0]?.upload_time_iso_8601 };
}

async function get<T>(base: string, path: string, inspection: Inspection, body?: object): Promise<T> {
  const signal = AbortSignal.timeout(Math.ceil(inspection.secondsLeft() * 900));
  const response = await fetch(`${base.replace(/\/$/, '')}/${path}`, {
    signal,
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
  });
  if (!response.ok) throw new Error(response.statusText);
  return (await response.json()) as T;
}
