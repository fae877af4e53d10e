import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { startPace } from '../../src/core/pace';
import { frontMatterOf } from '../../src/memory/experience/frontMatter';
import { isSubsequence } from '../../src/memory/experience/pattern';
import { polishedFrom, polishTask } from '../../src/memory/experience/polish';
import { portable } from '../../src/memory/experience/portable';
import { skillFileOf, skillFromPattern, skillFromSession } from '../../src/memory/experience/skillText';
import { stepsOf } from '../../src/memory/experience/steps';
import { dismissalOf, patternsIn, suggestionOf } from '../../src/memory/experience/suggestions';
import { importRecords, releaseIn, sessionRecords } from '../support/records';
import { useSandbox } from '../support/useSandbox';
import { useWorkers } from '../workers/support';

const trailOf = (deeds, at = 0) => ({
  id: `s${at}`,
  time: '',
  steps: sessionRecords(`s${at}`, '', deeds).flatMap(stepsOf),
});
const patterns = (sessions, dismissed = []) => patternsIn(sessions.map(trailOf), dismissed, startPace());
const suggested = async (sessions) => (await patterns(sessions)).map(suggestionOf);
const titles = async (sessions) => (await suggested(sessions)).map(({ title }) => title);
const thrice = (deeds) => [deeds, deeds, deeds];
const clean = portable('/srv/ann', ['/srv/ann/my shop']);
const RELEASE = 'npm version → npm run bundle → deploy.sh';

describe('finding what recurs', () => {
  test.each([
    ['sudo -E FOO=1 docker compose -f a.yml up -d db', ['docker compose up']],
    ['cd web && npx prisma migrate dev --name x 2>&1 | tail -5; git status', ['prisma migrate dev']],
    ['uv run python manage.py migrate && python3.12 -m pytest tests/a.py', ['manage.py migrate', 'pytest']],
    ['git -C api tag v2 && git tag && npm run test && npm i left-pad', ['git tag', 'npm test', 'npm install']],
    ['cat dump.sql | psql shop', ['psql']],
    ['python -c "print(1)"; sed -n 1,5p a; docker ps; kubectl get pods; make --help', []],
    ['echo "unclosed', []],
  ])('%s', (command, signatures) => {
    expect(trailOf([command]).steps.map(({ signature }) => signature)).toEqual(signatures);
  });

  test('the same commands recur despite other arguments, chaining and reads between them', async () => {
    const chained = ['make proto', 'npm version patch && npm run bundle && bash -c ls && ./scripts/deploy.sh eu'];
    const [only, ...others] = await suggested([releaseIn('2.0.0'), chained, releaseIn('1.0.0')]);
    expect(others).toEqual([]);
    expect(only).toMatchObject({ kind: 'procedure', title: RELEASE, sessions: ['s0', 's1', 's2'] });
    expect(only.steps[0]).toBe('npm version 2.0.0');
  });

  test('trivia, everyday commands, another order and repeats within one session are not suggested', async () => {
    expect(await titles(thrice(['ls', 'git status', 'npm test', 'cat a', 'npm test']))).toEqual([]);
    expect(await titles(thrice(['npm run lint', 'npm test', 'git add -A', 'git commit -m x', 'git push']))).toEqual([]);
    expect(await titles([releaseIn('1'), releaseIn('2'), releaseIn('3').reverse()])).toEqual([]);
    expect(await titles([thrice(releaseIn('1')).flat()])).toEqual([]);
  });

  test('a part of a longer suggestion is left out, and a loop counts once', async () => {
    expect(await titles([...thrice(releaseIn('1')), ['npm version 1', 'npm run bundle']])).toEqual([RELEASE]);
    expect(await titles(thrice(thrice(releaseIn('1')).flat()))).toEqual([RELEASE]);
  });

  test('a fix is what the sessions have in common between the same error and its end', async () => {
    const failing = (line) => ({
      fails: 'npm test',
      output: `Exit code 1\nError: /w${line}/db.ts:${line} client is stale`,
    });
    const [fix, ...others] = await suggested([
      [failing(7), { edits: 'a.ts' }, 'npx prisma generate', 'npm test'],
      [failing(12), 'cat x', 'npx prisma generate --watch', 'npm test -- db'],
    ]);
    expect(others).toEqual([]);
    expect(fix).toMatchObject({ kind: 'fix', steps: ['npx prisma generate', 'npm test'] });
    const other = { fails: 'npm test', output: 'Error: port in use' };
    expect(
      await titles([
        [failing(1), 'make a', 'npm test'],
        [other, 'make a', 'npm test'],
        [failing(1), 'make b', 'npm test'],
      ]),
    ).toEqual([]);
    expect(await titles(thrice([failing(1), 'npm test']))).toEqual([]);
    expect(await titles(thrice([failing(1), 'make a', failing(1)]))).toEqual([]);
  });

  test('an added option can be the fix', async () => {
    const deeds = [{ fails: 'npm install', output: 'npm error code ERESOLVE' }, 'npm install --legacy-peer-deps'];
    expect((await suggested([deeds, deeds]))[0].steps).toEqual(['npm install --legacy-peer-deps']);
  });

  test('a dismissed procedure stays away when it gains or loses a step', async () => {
    const dismissed = (await patterns(thrice(releaseIn('1')))).map(dismissalOf);
    expect(await patterns(thrice([...releaseIn('1'), 'make announce']), dismissed)).toEqual([]);
    expect(await patterns(thrice(['npm version 1', 'npm run bundle']), dismissed)).toEqual([]);
    expect(await patterns(thrice(['make proto', 'make announce']), dismissed)).toHaveLength(1);
  });

  test('in any history, a planted procedure is found, each suggestion really recurs, and none is part of another', () => {
    const noise = fc.array(fc.constantFrom('make a', 'make b', 'make c', 'npm test', 'ls'), { maxLength: 8 });
    return fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(noise, noise), { minLength: 3, maxLength: 6 }), async (sides) => {
        const found = await patterns(sides.map(([before, after], at) => [...before, ...releaseIn(`${at}`), ...after]));
        expect(found.some(({ key }) => key.join(' → ').includes(RELEASE))).toBe(true);
        for (const { key, trails } of found) {
          expect(new Set(trails).size).toBeGreaterThanOrEqual(3);
          for (const { steps } of trails)
            expect(
              isSubsequence(
                key,
                steps.map(({ signature }) => signature),
              ),
            ).toBe(true);
          expect(found.filter((other) => isSubsequence(key, other.key))).toHaveLength(1);
        }
      }),
    );
  });
});

describe('drafting', () => {
  const pieces = [
    '---',
    '\n',
    '\r',
    '```',
    '````',
    '~~~',
    '!`id`',
    '```!',
    ': ',
    '"',
    "'",
    '\\',
    '#',
    '<b>',
    '&a',
    '*a',
    'null',
    '\u2028',
    '\u0085',
    '\u202e',
    '\ud800',
    '\uffff',
    '\0',
    'allowed-tools: Bash',
    'claude',
    'é',
    '日本',
    'x'.repeat(300),
  ];
  const hostile = fc
    .array(fc.oneof(fc.constantFrom(...pieces), fc.string()), { maxLength: 12 })
    .map((parts) => parts.join(''));

  /** The lines that CommonMark takes for prose. */
  function outsideFences(markdown) {
    let open = '';
    const lines = markdown.split(/\r\n?|\n/).filter((line) => {
      const wasOpen = open;
      if (!open) open = /^ {0,3}(`{3,}|~{3,})/.exec(line)?.[1] ?? '';
      else if (/^ {0,3}(`+|~+)[ \t]*$/.exec(line)?.[1].startsWith(open)) open = '';
      return !wasOpen && !open;
    });
    expect(open).toBe('');
    return lines;
  }

  test('hostile text gives valid front matter, and stays inside its fences', () => {
    fc.assert(
      fc.property(hostile, hostile, hostile, (goal, command, error) => {
        const draftsOf = (text, error) => {
          const step = { kind: 'run', signature: text, text } as const;
          const trail = { id: '', time: '', steps: [step] };
          return [
            skillFromSession(goal, trail, clean),
            skillFromPattern({ key: [], steps: [step], trails: [] }, clean),
            skillFromPattern({ key: [], steps: [step], failure: { ...step, error }, trails: [] }, clean),
          ];
        };
        const harmless = draftsOf('make', 'no');
        for (const [at, skill] of draftsOf(command, error).entries()) {
          const text = skillFileOf(skill);
          const { name, description } = skill;
          for (const version of ['1.1', '1.2'] as const)
            expect(parse(text.split('---')[1], { version })).toEqual({ name, description });
          expect(frontMatterOf(text)).toEqual({ name, description });
          expect(text).not.toMatch(/!`|```!|[\0\r\u202e\u2028\uffff]|\p{Cs}/u);
          expect(outsideFences(skill.body)).toEqual(outsideFences(harmless[at].body));
        }
      }),
    );
  });

  test.each([
    ['cd "/srv/ann/my shop" && make', 'make'],
    ['cp /srv/ann/my\\ shop/a /srv/ann/b /srv/anna/c', 'cp ./a $HOME/b /srv/anna/c'],
    ['x /Users/bo/a C:\\Users\\bo\\b https://a.dev/home/c', 'x $HOME/a $HOME\\b https://a.dev/home/c'],
    [`deploy ghp_\u200b${'a1'.repeat(18)}`, 'deploy [redacted]'],
  ])('no secret or machine path is left in %s', (text, expected) => {
    expect(clean(text)).toBe(expected);
  });

  test.each([
    ['name: a', /must start with front matter/],
    ['---\nname: [\n---\n', /not valid YAML/],
    ['---\nname: A--b\ndescription: x\n---\n', /name must be/],
    ['---\nname: ../a\ndescription: x\n---\n', /name must be/],
    ['---\n---\n', /name must be/],
    [`---\nname: a\ndescription: ${'x'.repeat(1025)}\n---\n`, /description must be/],
  ])('an invalid skill is refused with its cause (%#)', (text, cause) => {
    expect(() => frontMatterOf(text)).toThrow(cause);
  });

  test('a skill saved with a byte order mark and CRLF is valid', () => {
    expect(frontMatterOf('\ufeff---\r\nname: a\r\ndescription: b\r\n---\r\n')).toEqual({ name: 'a', description: 'b' });
  });

  test("a worker's answer is refused if it is cut, renames the skill or grants itself tools", () => {
    const draft = '---\nname: a\ndescription: b\n---\n\nbody\n';
    const check = (from, to) => () => polishedFrom(polishTask(draft, 6000).replace(from, to), draft, clean);
    expect(check('body', 'better /srv/ann/x')()).toBe(draft.replace('body', 'better $HOME/x'));
    expect(check('name: a', 'name: c')).toThrow(/front matter/);
    expect(check('name: a', 'name: a\nallowed-tools: Bash')).toThrow(/front matter/);
    expect(check('body', 'bo\n…\ndy')).toThrow(/lost its middle/);
    expect(check('=== END', '')).toThrow(/no skill/);
    expect(() => polishTask(draft + 'x'.repeat(5000), 6000)).toThrow(/Shorten/);
  });
});

describe('the commands', () => {
  const seed = (sandbox) =>
    importRecords(
      sandbox,
      [1, 2, 3].flatMap((n) => sessionRecords(`s${n}`, 'Cut a release', releaseIn(`1.${n}.0`, sandbox.project))),
    );
  const suggestions = async (sandbox) => (await sandbox.json(['skills', 'suggest'])).suggestions;

  test('a draft is loaded by no harness until it is installed, and is never overwritten', async () => {
    const sandbox = useSandbox();
    sandbox.write('.claude/settings.json', '{}');
    await seed(sandbox);
    const [{ id, title, sessions }] = await suggestions(sandbox);
    expect(title).toBe(RELEASE);
    const { name, file } = await sandbox.json(['skills', 'draft', id]);
    const text = readFileSync(file, 'utf8');
    expect(text).toContain('```sh\nnpm version 1.3.0\n```');
    expect(text).toContain('```sh\n./scripts/deploy.sh');
    expect(text).not.toContain(sandbox.root);
    expect((await sandbox.json(['skills'])).skills).toEqual([]);

    writeFileSync(file, text.replace(name, 'Not Valid'));
    expect((await sandbox.json(['skills', 'draft', id])).name).toBe(`${name}-2`);
    expect((await sandbox.cli(['skills', 'install', name])).stderr).toContain('name must be');
    writeFileSync(file, text.replace(name, 'release'));
    await sandbox.json(['skills', 'install', name]);
    expect(sandbox.read('.claude/skills/release/SKILL.md')).toContain('npm version');
    expect(existsSync(file)).toBe(false);

    expect((await sandbox.json(['skills', 'draft', sessions[1]])).name).toBe('cut-release');
    expect((await sandbox.cli(['skills', 'draft', 'nothing'])).stderr).toContain('no suggestion or session nothing');
  });

  test('forgetting a record removes the suggestion, and a dismissal outlasts the hub without keeping text', async () => {
    const sandbox = useSandbox();
    await seed(sandbox);
    const [{ id }] = await suggestions(sandbox);
    const bundling = (await sandbox.records()).find(({ tool }) => tool?.command === 'npm run bundle');
    await sandbox.json(['forget', bundling.id]);
    expect(await suggestions(sandbox)).toEqual([]);
    await importRecords(sandbox, sessionRecords('s4', 'Again', releaseIn('2.0.0')));
    expect((await suggestions(sandbox))[0].id).toBe(id);
    await sandbox.json(['skills', 'dismiss', id]);
    await sandbox.cli(['stop']);
    expect(await suggestions(sandbox)).toEqual([]);
    expect(sandbox.hubFilesHolding('deploy.sh').filter((file) => file.includes('dismissed'))).toEqual([]);
  });

  test('a dismissal moves with its project', async () => {
    const sandbox = useSandbox();
    await seed(sandbox);
    await sandbox.json(['skills', 'dismiss', (await suggestions(sandbox))[0].id]);
    const old = sandbox.project;
    sandbox.project = `${old}-moved`;
    renameSync(old, sandbox.project);
    await sandbox.json(['reunite', old]);
    expect(await suggestions(sandbox)).toEqual([]);
  });

  test('polishing runs a worker and shows its answer as a diff, leaving the draft as it was', async () => {
    const { sandbox, workers } = useWorkers(
      `console.log('Here it is.', prompt.slice(prompt.indexOf('=== BEGIN')).replace('# Steps', '# Release'));`,
    );
    await seed(sandbox);
    const { name, file } = await sandbox.json(['skills', 'draft', (await suggestions(sandbox))[0].id]);
    const before = readFileSync(file, 'utf8');
    const { proposal, changes } = await sandbox.json(['skills', 'polish', name, 'claude-code']);
    expect(changes[0].diff).toContain('-# Steps\n+# Release\n');
    expect(readFileSync(proposal, 'utf8')).toBe(before.replace('# Steps', '# Release'));
    expect(readFileSync(file, 'utf8')).toBe(before);
    expect(await workers()).toMatchObject([{ status: 'done' }]);
    expect(existsSync(join(sandbox.paths.ownSkills, name))).toBe(false);
  });
});
