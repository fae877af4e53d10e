import { join } from 'node:path';
import { cliIn } from './agents';
import { bareNodeIn, elapsedMs, race, reportInStarts } from './measure';

const SIZES = [
  { skills: 3, notes: 10 },
  { skills: 300, notes: 3000 },
];

const skillText = (name, words) => `---\nname: ${name}\ndescription: Cut a release.\n---\n${`${words}\n`.repeat(50)}`;

/** The team's commands on a remote in a folder, so that no network is timed. Each is run once. */
export async function team(sandbox) {
  const cli = cliIn(sandbox);
  sandbox.write('.gitconfig', '[user]\nname = Bench\nemail = bench@example.com\n');
  sandbox.git(['remote', 'add', 'origin', 'git@git.example.com:acme/shop.git']);
  cli('connect', 'claude-code');
  const { id: note } = JSON.parse(cli('remember', 'Releases are cut on Tuesdays.', '--json'));
  const { node } = await race({ node: bareNodeIn(sandbox) }, 10);

  for (const size of SIZES) {
    const remote = await remoteWith(sandbox, size, note);
    const mine = sandbox.write('work/mine/SKILL.md', skillText('mine', 'Tag it.'));
    const steps = [
      ['join', remote],
      ['status'],
      ['pull'],
      ['diff', 'skill-1'],
      ['accept', 'skill-1'],
      ['publish', mine],
      ['trust'],
      ['leave'],
    ];
    for (const step of steps) {
      const ms = await elapsedMs(() => cli('team', ...step));
      reportInStarts(`team ${step[0]}, ${size.skills} skills, ${size.notes} notes`, ms, node);
    }
  }
}

/** A published note shows in which folder the project's notes belong. */
async function remoteWith(sandbox, { skills, notes }, note) {
  const cli = cliIn(sandbox);
  const [remote, checkout] = ['git', 'checkout'].map((ending) => join(sandbox.root, `${skills}.${ending}`));
  sandbox.git(['init', '--bare', remote]);
  for (const step of [['join', remote], ['publish', note], ['leave']]) cli('team', ...step);
  sandbox.git(['clone', remote, checkout]);
  const folder = join(checkout, sandbox.git(['ls-files'], checkout), '..');
  for (let at = 0; at < notes; at++)
    sandbox.write(join(folder, `note-${at}.md`), `Service ${at} retries ${at % 7} times.`);
  for (let at = 0; at < skills; at++) {
    sandbox.write(join(checkout, `skills/skill-${at}/SKILL.md`), skillText(`skill-${at}`, `Step ${at}.`));
    sandbox.write(join(checkout, `skills/skill-${at}/run.sh`), `echo ${at}\n`);
  }
  for (const args of [
    ['add', '.'],
    ['commit', '-qm', 'Fill'],
    ['push', '-q'],
  ])
    sandbox.git(args, checkout);
  return remote;
}
