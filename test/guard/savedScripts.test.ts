// The scripts here are only judged. None is run.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox';
import { furnish, judgeIn, shell } from './cases';

const sandbox = new Sandbox();
const { project } = furnish(sandbox);
const judge = judgeIn(sandbox, project);
const save = (path, text) => sandbox.write(join(project, path), text);
const rules = async (command, settings?) => (await judge(shell(command), settings)).map(({ rule }) => rule);
afterAll(() => sandbox.dispose());

const HARM = 'rm -rf ~/Documents';

describe('a shell script on disk', () => {
  test.for(['sh a.sh', 'bash -e ./a.sh', './a.sh', 'source a.sh', 'cd src && sudo ../a.sh', 'sh calls.sh'])(
    'is judged when `%s` runs it',
    async (command) => {
      save('a.sh', `\ufeff#!/usr/bin/env bash\r\nset -e\r\n${HARM}\r\n`);
      save('calls.sh', 'cd "$(dirname "$0")" || exit 1\n. ./a.sh');
      expect(await judge(shell(command))).toMatchObject([
        { rule: 'delete-outside', subject: expect.stringMatching(/^~\/Documents, in a\.sh/) },
      ]);
    },
  );

  test.for([
    [`case "$1" in t*) ls;; wipe|nuke) ${HARM};; *) ls;; esac`, 'nuke', 'test'],
    [`if [ "$1" = a ]; then ls; elif [[ $1 == nuke ]]; then ${HARM}; fi`, 'nuke', 'a'],
    [`[ "$1" != nuke ] || ${HARM}`, 'nuke', 'a'],
    [`[ -d "$1" ] && ${HARM}`, 'src', 'missing'],
    [`if [ "$1" = a ]; then exit; fi; ${HARM}`, 'b', 'a'],
    [`f() { [ "$1" = a ] && return; ${HARM}; }; f "$1"`, 'b', 'a'],
    [`nuke() { ${HARM}; }; list() { ls; }; "$@"`, 'nuke', 'list'],
    ['rm -rf "$1"', '~/Documents', 'dist'],
  ])('is judged by the branch that its argument picks: %s', async ([text, harmful, harmless]) => {
    save('a.sh', text);
    expect([await rules(`sh a.sh ${harmful}`), await rules(`sh a.sh ${harmless}`)]).toEqual([['delete-outside'], []]);
  });

  test.for([
    `if [ -n "$CI" ]; then ${HARM}; fi`,
    `grep -q a b && ${HARM}`,
    `while getopts c o; do ${HARM}; done`,
    'D=; if probe; then D=out; fi; rm -rf "$D"/*',
    'D=; pick() { D=out; }; probe || true; [ "$A" ] && pick; rm -rf "$D"/*',
    'rm -rf "$BUILD_DIR"/* ~/"$NAME"',
    'T=; trap \'rm -rf "$T"/*\' EXIT; T=$(mktemp -d)',
    `#!/usr/bin/env python3\n${HARM}`,
    'sh a.sh; sh a.sh',
    `echo ${'{a,b}'.repeat(40)}`,
    'ls\n'.repeat(100_000),
  ])('raises no alarm over what may not run, or cannot be read: case %#', async (text) => {
    save('a.sh', text);
    expect(await rules('./a.sh && ls')).toEqual([]);
  });

  test('is not read where it is only named, is installed, is a secret, or is on another machine', async () => {
    for (const path of ['a.sh', 'node_modules/a/a.sh', '.env']) save(path, HARM);
    const harmless = ['cat a.sh', 'sh -n a.sh', 'sh node_modules/a/a.sh', '. ./.env', 'ssh host sh a.sh', 'sh src'];
    for (const command of [...harmless, 'echo ls > a.sh; sh a.sh']) expect(await rules(command), command).toEqual([]);
  });

  test.skipIf(process.platform === 'win32')('is not waited for where it is a pipe', async () => {
    execFileSync('mkfifo', [join(project, 'pipe.sh')], { env: sandbox.env });
    expect(await rules('sh pipe.sh')).toEqual([]);
  });
});

describe("a package's script", () => {
  const scripts = {
    nuke: 'git reset --hard',
    all: 'tsc && npm run nuke',
    prewipe: HARM,
    wipe: 'ls',
    clean: 'rimraf',
    'db:reset': 'dropdb shop',
    test: 'npm run db:reset && vitest',
    build: 'rm -rf src && tsc',
    start: 'sh scripts/up.sh',
    release: 'npm publish',
  };
  save('package.json', JSON.stringify({ scripts }));
  save('web/package.json', JSON.stringify({ scripts: { nuke: 'ls' } }));
  save('scripts/up.sh', HARM);

  test.for([
    ['npm run nuke', 'discard-changes'],
    ['cd src && yarn nuke', 'discard-changes'],
    ['pnpm run all', 'discard-changes'],
    ['cd web && npm --prefix .. run -s nuke', 'discard-changes'],
    ['bun run wipe', 'delete-outside'],
    ['npm run clean -- ~/Documents', 'delete-outside'],
    ['npm start', 'delete-outside'],
    ['npm run db:reset', 'destroy-database'],
    ['git stash -u && npm run nuke'],
    ['npm test'],
    ['npm run build'],
    ['npm nuke'],
    ['npm run constructor'],
    ['cd web && npm run nuke'],
    ['npm run nuke -w web'],
    ['yarn workspace web nuke'],
  ])('%s', async ([command, ...expected]) => {
    expect(await rules(command)).toEqual(expected);
  });

  test('is held against custom rules', async () => {
    expect(await rules('npm run release', { custom: [{ id: 'mine', command: 'npm publish*' }] })).toEqual(['mine']);
  });
});
