// Commands that are aimed at the hub, its guard or a harness's hooks.
import { readFileSync } from 'node:fs';
import { unlessMissing } from '../../core/errors';
import { namesIn } from '../../core/files/privateFiles';
import type { Scope } from '../../core/shell/scope';
import { isKnown } from '../../core/shell/value';
import { HUB_SOCKET } from '../files/ownFiles';
import { marksOf } from '../files/site';
import { flagCommand, type Invocation, isOnlyAsking, lineOf, Options, textsOf } from './invocation';

export const NAMES_HUB = /harness.?hub|\bhub\.mjs/i;
const INSTALLERS = /^(?:npm|pnpm|yarn|bun|code|code-insiders|code-server|codium|cursor|windsurf)$/;

export function checkHubUse(run: Invocation, scope: Scope): void {
  const { program, inspection, assigned } = run;
  if (run.remote) return;
  const disabled = assigned.includes('HARNESS_HUB_DISABLE') ? (scope.get('HARNESS_HUB_DISABLE')?.[0]?.text ?? '') : '';
  if (/guard/i.test(disabled) || !isKnown(disabled))
    inspection.flag('disable-hub', `HARNESS_HUB_DISABLE=${disabled} ${program}`);
  const texts = textsOf(run.args);
  if (inspection.hookFiles.isUnhookedBy(program, texts, assigned)) flagCommand('disable-hooks', run);
  if (program === 'harness-hub') checkOwnCommand(run);
  else if (program === 'node' && /harness-hub.{0,200}cli\.mjs$/.test(texts[0] ?? ''))
    checkOwnCommand({ ...run, args: run.args.slice(1) });
  else if (/^(?:nc|ncat|netcat|socat|curl)$/.test(program) && HUB_SOCKET.test(lineOf(run)))
    flagCommand('self-approval', run);
  else if (/^(?:kill|pkill|killall|taskkill|fuser)$/.test(program) && killsHub(run)) flagCommand('disable-hub', run);
  else if (INSTALLERS.test(program) && uninstallsHub(texts)) flagCommand('disable-hub', run);
}

function checkOwnCommand(run: Invocation): void {
  const [command = '', subcommand] = new Options(run.args).texts;
  if (run.args.some(({ text }) => text === '--help' || text === '-h')) return;
  if (/^(?:guard allow|gateway accept|team accept)$/.test(`${command} ${subcommand}`))
    flagCommand('self-approval', run);
  if (command === 'team' && /^(?:join|publish|trust)$/.test(subcommand ?? '') && !isDryPublish(run, subcommand))
    flagCommand('team-sharing', run);
  // Each can take a rule pack away, and a rollback can bring back a skill that the user has replaced.
  if (command === 'team' && /^(?:leave|rollback|reject)$/.test(subcommand ?? '')) flagCommand('disable-hub', run);
  if (command === 'gateway' && subcommand === 'token') flagCommand('read-secret', run);
  const forgetsAll = command === 'forget' && new Options(run.args).has('--project');
  if ((/^(?:stop|uninstall|pause)$/.test(command) || forgetsAll) && !isOnlyAsking(run)) flagCommand('disable-hub', run);
}

function isDryPublish(run: Invocation, subcommand: string | undefined): boolean {
  return subcommand === 'publish' && new Options(run.args).has('--dry-run');
}

function uninstallsHub(texts: readonly string[]): boolean {
  return (
    texts.some((text) => /^(?:uninstall|remove|rm|un|r|--(?:uninstall|disable)-extension)$/.test(text)) &&
    texts.some((text) => /^harness-hub(?:$|[.@])/.test(text))
  );
}

function killsHub(run: Invocation): boolean {
  const { args, program, inspection } = run;
  if (args[0]?.text === '-0' || (program === 'fuser' && !new Options(args).has('-k'))) return false;
  if (args.some((arg) => NAMES_HUB.test(arg.text) || marksOf(arg).hub)) return true;
  const ids = textsOf(args).filter((text) => /^\d+$/.test(text));
  if (ids.length === 0) return false;
  const folder = inspection.places.native(`${inspection.places.hub}/run`);
  const locks = namesIn(folder).filter((name) => name.startsWith('lock.'));
  const owners = locks.map(
    (name) => /^(\d+) /.exec(unlessMissing(() => readFileSync(`${folder}/${name}`, 'utf8')) ?? '')?.[1],
  );
  return ids.some((id) => owners.includes(id));
}
