import fs from 'node:fs';
import { join } from 'node:path';
import { threadId } from 'node:worker_threads';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { processStamp } from '../../src/core/processes/processes';
import { CONFIG, onWindows, SETTINGS, STATE, snapshot, useHome } from './homes';

/** The real file system, with something happening just as a file's new text is about to be written. */
function interrupted(name, happen) {
  const writeFileSync = (path, ...rest) => {
    if (path.includes(`${name}.`)) happen();
    return fs.writeFileSync(path, ...rest);
  };
  return { ...fs, writeFileSync };
}

describe('a careless save', () => {
  test.skipIf(onWindows)('would replace a dotfiles link, or lose the mode or the owner', () => {
    const home = useHome({ 'dotfiles/settings.json': '{}\n', '.claude/other': '' });
    const real = home.at('dotfiles/settings.json');
    fs.symlinkSync('../dotfiles/settings.json', home.at(SETTINGS));
    fs.symlinkSync('dotfiles/not-yet.json', home.at(STATE));
    fs.chmodSync(real, 0o640);
    if (process.getuid() === 0) fs.chownSync(real, 1234, 1234);
    const { mode, uid, gid } = fs.statSync(real);
    const before = home.snapshot();

    home.connectors.connect('claude-code');
    expect([SETTINGS, STATE].map((path) => fs.lstatSync(home.at(path)).isSymbolicLink())).toEqual([true, true]);
    expect(fs.statSync(real)).toMatchObject({ mode, uid, gid });
    expect(home.data('dotfiles/not-yet.json').mcpServers.hub).toBeDefined();
    expect(home.connectors.watchedPaths()).toEqual(
      expect.arrayContaining([real, home.at(SETTINGS), home.at('.codex')]),
    );
    home.connectors.uninstall('claude-code');
    expect(home.snapshot()).toEqual(before);
  });

  test('would part a file from its hard link', () => {
    const home = useHome({ [SETTINGS]: '{}' });
    fs.linkSync(home.at(SETTINGS), home.at('twin.json'));
    home.connectors.connect('claude-code');
    expect(home.read('twin.json')).toContain('--managed-by=harness-hub');
  });

  test('would fail on a file that is mounted into a container', () => {
    const renameSync = (from, to) => {
      if (to.endsWith(STATE)) throw Object.assign(new Error('busy'), { code: 'EBUSY' });
      fs.renameSync(from, to);
    };
    const home = useHome({ [SETTINGS]: {}, [STATE]: {} }, { fileSystem: { ...fs, renameSync } });
    home.connectors.connect('claude-code');
    expect(home.status('claude-code').state).toBe('connected');
    expect(Object.keys(home.snapshot())).toEqual(['.claude', STATE]);
  });

  test("would write to a read-only file, or to the harness's other files", () => {
    const home = useHome({ [SETTINGS]: {}, [STATE]: {} });
    fs.chmodSync(home.at(STATE), 0o444);
    const before = snapshot(home.home);
    expect(() => home.connectors.connect('claude-code')).toThrow(`${home.at(STATE)}:1: The file is read-only.`);
    expect(snapshot(home.home)).toEqual(before);
  });

  test('would take a folder for a missing file', () => {
    const home = useHome({ [`${SETTINGS}/inside`]: '' });
    expect(() => home.connectors.connect('claude-code')).toThrow('not a regular file');
  });

  test('would lose what the harness writes at the same moment', () => {
    let writes = 0;
    const fileSystem = interrupted(STATE, () => writes++ === 0 && home.write(STATE, '{"numStartups": 2}'));
    const home = useHome({ [SETTINGS]: '{ }', [STATE]: '{"numStartups": 1}' }, { fileSystem });
    home.connectors.connect('claude-code');
    expect(home.data(STATE)).toEqual({ numStartups: 2, mcpServers: { hub: expect.anything() } });
    home.connectors.uninstall('claude-code');
    expect([home.read(SETTINGS), home.read(STATE)]).toEqual(['{ }', '{"numStartups": 2}']);
  });

  test('would never give up on a file that keeps changing', () => {
    let writes = 0;
    const fileSystem = interrupted(STATE, () => home.write(STATE, `{"numStartups": ${++writes}}`));
    const home = useHome({ [SETTINGS]: '{}', [STATE]: '{}' }, { fileSystem });
    expect(() => home.connectors.connect('claude-code')).toThrow('keeps changing');
    expect(home.read(SETTINGS)).toBe('{}');
  });

  test.each([STATE, 'SKILL.md'])('would leave a harness half connected when the disk fills at %s', (name) => {
    const fileSystem = interrupted(name, () => {
      throw new Error('ENOSPC: no space left on device');
    });
    const home = useHome({ [SETTINGS]: { model: 'opus' } }, { fileSystem });
    const before = home.snapshot();
    expect(() => home.connectors.connect('claude-code')).toThrow('no space left');
    expect(home.snapshot()).toEqual(before);
    expect(home.status('claude-code').state).toBe('detected');
  });

  test('would keep no backups, or too many, or let others read them', () => {
    const home = useHome();
    for (let round = 0; round < 8; round++) {
      home.write(SETTINGS, `{"round": ${round}}`);
      home.connectors.connect('claude-code');
    }
    const folder = join(
      home.paths.backups,
      fs.readdirSync(home.paths.backups).find((name) => name.startsWith('settings')),
    );
    const backups = fs.readdirSync(folder).map((name) => join(folder, name));
    expect(backups.map((file) => home.data(file).round)).toEqual([3, 4, 5, 6, 7]);
    if (!onWindows) expect([folder, ...backups].filter((path) => fs.statSync(path).mode & 0o077)).toEqual([]);
  });

  test('would drop the newest backup after the clock has jumped back', () => {
    const home = useHome();
    onTestFinished(() => void vi.useRealTimers());
    for (const year of [2031, 2032, 2033, 2034, 2035, 2020]) {
      vi.setSystemTime(new Date(year, 0));
      home.write(SETTINGS, `{"year": ${year}}`);
      home.connectors.connect('claude-code');
    }
    const backups = fs.readdirSync(home.paths.backups, { recursive: true, encoding: 'utf8' });
    const years = backups.filter((name) => /^settings.*[\\/]/.test(name)).map((name) => join(home.paths.backups, name));
    expect(years.map((file) => home.data(file).year).sort()).toEqual([2020, 2032, 2033, 2034, 2035]);
  });

  test('would write over the manifest of a newer version', () => {
    const home = useHome({ [SETTINGS]: '{}', [CONFIG]: '' });
    home.connectors.connect('claude-code');
    const [name] = fs.readdirSync(join(home.paths.state, 'manifests'));
    home.rewrite(join(home.paths.state, 'manifests', name), (manifest) => manifest.format++);
    const before = snapshot(home.home);

    expect(() => home.connectors.connect('codex')).toThrow('newer Harness Hub');
    expect(() => home.connectors.uninstall('claude-code')).toThrow('newer Harness Hub');
    expect(snapshot(home.home)).toEqual(before);
    expect(home.status('claude-code').state).toBe('connected');
  });

  test("would not wait for another thread of the same editor, or keep a dead process's claim", () => {
    const claims = [];
    const readFileSync = (path, ...rest) => {
      if (path === rival && claims.push(home.read(SETTINGS)) === 3) fs.rmSync(rival);
      return fs.readFileSync(path, ...rest);
    };
    const home = useHome({ [SETTINGS]: '{}' }, { fileSystem: { ...fs, readFileSync } });
    const turns = join(home.paths.state, 'turns');
    const rival = home.write(join(turns, `${process.pid}.${threadId + 1}`), processStamp(process.pid));
    home.write(join(turns, '999999999.0'), 'long gone');

    home.connectors.connect('claude-code');

    expect([claims, fs.readdirSync(turns)]).toEqual([['{}', '{}', '{}'], []]);
  });

  test("would let processes that connect at once lose each other's work, or wait for a dead one", async () => {
    const home = useHome({ [SETTINGS]: '{ }', [CONFIG]: 'a = 1' });
    home.write(join(home.paths.state, 'turns', String(process.pid)), 'an earlier process with this id');
    const before = home.snapshot();
    const runs = await Promise.all(
      ['claude-code', 'codex', 'claude-code', 'codex'].map((id) => home.cli(['connect', id])),
    );
    expect(runs.map(({ code, stderr }) => [code, stderr])).toEqual(runs.map(() => [0, '']));
    expect(home.data(SETTINGS).hooks.Stop).toHaveLength(1);
    await home.cli(['uninstall']);
    expect(home.snapshot()).toEqual(before);
  });
});
