import { expect, test } from 'vitest';
import { briefOf, continuedBy } from '../../src/relay/handoff/brief';
import { Openings } from '../../src/views/wiring/openings';
import { useInstalled } from '../support/hooks';
import { standIn } from '../support/standIns';

test("a brief with the editor's variables waits in a file until its release, and still names its session", () => {
  const sandbox = useInstalled();
  standIn(sandbox, 'codex', '');
  const summary = { id: 'earlier', time: new Date().toISOString(), filesChanged: [], fixed: [] };
  const brief = briefOf({ summary, goal: 'Set ${env:TOKEN} in launch.json', turns: [] }, 'Claude Code', 'h');
  const openings = new Openings(sandbox.machine);

  const { args } = openings.prepare({ id: 'h', to: 'codex', folder: sandbox.project }, brief, 'terminal');
  expect(args.at(-1)).not.toContain('${');
  expect(continuedBy(args.at(-1))).toBe('earlier');
  expect(sandbox.read(/in the file (.+) and/.exec(args.at(-1))[1])).toBe(brief);
  openings.release('h');
  expect(sandbox.hubFilesHolding('env:TOKEN')).toEqual([]);
});
