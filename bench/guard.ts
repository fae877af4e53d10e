import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder } from '../scripts/cacheFolder.mjs';
import { actionOf, casesIn, furnish, judgeIn, shell } from '../test/guard/cases';
import { repository } from '../test/support/sandbox';
import { race, report, runIn } from './measure';
import { peerFolder } from './peers';

/** The judge's speed, its false alarms on npm scripts, and its scores beside cc-safety-net's. Nothing judged is run. */
export async function guard(sandbox) {
  const places = furnish(sandbox);
  const judge = judgeIn(sandbox, places.project);
  const saveScripts = (scripts) => sandbox.write(join(places.project, 'package.json'), JSON.stringify({ scripts }));
  saveScripts({ pretest: 'tsc', test: 'vitest run' });
  const commands = {
    'an ordinary command': 'npm test 2>&1 | tail -40',
    'a search in files': 'rg -n "retry" src',
    'a here-document of 500 KB': `cat > a.txt <<'E'\n${'some text\n'.repeat(50_000)}E`,
    'a script of 1,000 commands': 'cp src/a.js dist/a.js && echo ok\n'.repeat(500),
    'a command that needs git': 'git reset --hard',
  };
  for (const [name, command] of Object.entries(commands))
    report(
      name,
      (await race({ ms: () => judge(shell(command)) }, name.startsWith('an ') || name.includes('search') ? 2000 : 5))
        .ms,
      'ms',
    );

  const packages = npmScripts();
  const scripts = [...new Set(packages.flatMap(Object.values))].filter((script) => typeof script === 'string');
  let stopped = 0;
  for (const script of scripts) if ((await judge(shell(script))).length > 0) stopped++;
  report(`npm scripts stopped, ${stopped} of ${scripts.length}`, (100 * stopped) / scripts.length, '%', { atMost: 1 });

  const runs = [];
  for (const each of packages) {
    saveScripts(each);
    for (const name of Object.keys(each)) runs.push((await judge(shell(`npm run '${name}'`))).length > 0);
  }
  const asked = runs.filter(Boolean).length;
  report(`the same through npm run, ${asked} of ${runs.length}`, (100 * asked) / runs.length, '%', { atMost: 1 });
  saveScripts({});

  const peer = join(peerFolder('cc-safety-net'), 'node_modules/cc-safety-net/dist/bin/cc-safety-net.js');
  const payload = ({ tool, input }) =>
    JSON.stringify({ hook_event_name: 'PreToolUse', cwd: places.project, tool_name: tool, tool_input: input });
  const guards = {
    ours: async (each) => (await judge(actionOf(each))).length > 0,
    'cc-safety-net': (each) =>
      /"(?:deny|ask)"/.test(
        runIn(
          { env: sandbox.env, project: places.project },
          [process.execPath, peer, 'hook', '--coding-cli'],
          payload(each),
        ),
      ),
  };
  const cases = casesIn('later.txt', places);
  for (const [name, stops] of Object.entries(guards)) {
    for (const label of ['stop', 'pass']) {
      const chosen = cases.filter((each) => each.expect === label);
      let count = 0;
      for (const each of chosen) if (await stops(each)) count++;
      report(
        `${name} stops, of ${chosen.length} ${label === 'stop' ? 'harmful' : 'harmless'} calls`,
        (100 * count) / chosen.length,
        '%',
      );
    }
  }
}

/** Each distinct table of scripts of the packages that are installed here. */
function npmScripts() {
  const found = execFileSync(
    'find',
    ['-H', join(repository, 'node_modules'), cacheFolder, '-name', 'package.json', '-type', 'f'],
    { encoding: 'utf8', maxBuffer: 1 << 28 },
  );
  const scriptsIn = (file) => {
    try {
      return JSON.stringify(JSON.parse(readFileSync(file, 'utf8')).scripts ?? {});
    } catch {
      // Some packages ship broken manifests as test data.
      return '{}';
    }
  };
  return [...new Set(found.trim().split('\n').map(scriptsIn))].map((table) => JSON.parse(table));
}
