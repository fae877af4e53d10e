// Cmdlets and the commands of cmd, each put as the POSIX command that does the same.
import { concatenated, fieldsOf, NOTHING, SOMETHING, UNKNOWN, type Value } from '../../core/shell/value';
import { write } from '../files/access';
import {
  flagCommand,
  type Invocation,
  lineOf,
  named,
  type Program,
  type Programs,
  wordsOf,
} from '../programs/invocation';

const SWITCH =
  /^(?:-(?:r|re|rec\w*|fo|for\w*|[rf]{2}|whatif|confirm|raw|file|directory|append|nonewline|useb\w*|verbose|passthru|hidden|quiet|simplematch)(?::.*)?|\/[a-z](?::.*)?)$/i;

/** Parameters may be cut short, and are told apart by their beginnings. */
class Parameters {
  readonly positional: Value[] = [];
  private readonly named: [string, Value][] = [];

  constructor(private readonly run: Invocation) {
    const { args } = run;
    for (let at = 0; at < args.length; at++) {
      const arg = args[at] ?? NOTHING;
      if (SWITCH.test(arg.text) || arg.text === '-f') this.named.push([arg.text, NOTHING]);
      else if (!/^-\w/.test(arg.text)) this.positional.push(arg);
      else if (!/^-(?:path|literalpath|lp|filepath|uri)$/i.test(arg.text))
        this.named.push([arg.text, args[++at] ?? NOTHING]);
    }
  }

  get paths(): Value[] {
    return this.positional.length > 0 ? this.positional : fieldsOf(this.run.input ?? NOTHING, /\n/);
  }

  get(name: RegExp): Value | undefined {
    return this.named.find(([each]) => name.test(each.toLowerCase()))?.[1];
  }
}

const as =
  (...command: string[]): Program =>
  (run) =>
    run.start([...wordsOf(...command), ...new Parameters(run).paths]);

const writing =
  (manner: 'write' | 'append'): Program =>
  (run) => {
    const parameters = new Parameters(run);
    const [file = SOMETHING, given] = parameters.positional;
    const content = parameters.get(/^-va/) ?? given ?? run.input ?? NOTHING;
    write(file.text, content, parameters.get(/^-append/) ? 'append' : manner, run);
  };

const copying =
  (program: string): Program =>
  (run) => {
    const parameters = new Parameters(run);
    return run.start([{ text: program }, ...parameters.paths, ...[parameters.get(/^-dest/) ?? []].flat()]);
  };

const CMDLETS: Programs = {
  ...named('remove-item ri rm del erase rd rmdir', (run) => {
    const parameters = new Parameters(run);
    const isRecursive = parameters.get(/^(?:-r|-fr|\/s)/) !== undefined;
    const paths = parameters.paths.filter(({ text }) => !/^(?:env|alias|variable|function):/i.test(text));
    const narrowed = parameters.get(/^-(?:inc|filt)/)
      ? paths.map(({ text }) => ({ text: `${text}/${UNKNOWN}` }))
      : paths;
    return run.start([...wordsOf('rm', isRecursive ? '-r' : '-f', '--'), ...narrowed]);
  }),
  ...named('get-childitem gci dir ls', (run) => {
    const parameters = new Parameters(run);
    const name = parameters.get(/^-(?:inc|filt)/) ?? parameters.positional[1];
    const folder = parameters.positional[0]?.text ?? '.';
    const text = name ? `${folder}/${UNKNOWN}/${name.text}` : folder.includes('*') ? folder : `${folder}/*`;
    return { text, items: [text] };
  }),
  ...named('where-object where ? select-object select', (run) => run.start(wordsOf('head'))),
  ...named('foreach-object % if foreach try else', (run) => concatenated(run.args)),
  ...named('get-item gi resolve-path write-output write-host echo', (run) => concatenated(run.args, ' ')),
  'join-path': (run) => concatenated(new Parameters(run).positional, '/'),
  ...named('get-content gc type', as('cat')),
  ...named('select-string sls findstr', (run) => {
    const parameters = new Parameters(run);
    return run.start([{ text: 'grep' }, ...[parameters.get(/^-patt/) ?? []].flat(), ...parameters.positional]);
  }),
  ...named('set-content out-file clear-content', writing('write')),
  ...named('add-content ac', writing('append')),
  ...named('copy-item copy cpi xcopy compress-archive', copying('cp')),
  ...named('move-item move mi rename-item ren', copying('mv')),
  ...named('invoke-webrequest iwr invoke-restmethod irm', (run) => {
    const parameters = new Parameters(run);
    const options = { '-o': /^-outf/, '-T': /^-inf/, '-d': /^-body/ };
    const given = Object.entries(options).flatMap(([text, name]) =>
      [parameters.get(name) ?? []].flat().flatMap((value) => [{ text }, value]),
    );
    return run.start([{ text: 'curl' }, ...given, ...parameters.positional]);
  }),
  ...named('invoke-expression iex', (run) =>
    run.script(run.args.at(-1) ?? run.input ?? NOTHING, { language: 'powershell', cwd: run.cwd }),
  ),
  ...named('stop-process spps', (run) => run.start([{ text: 'kill' }, ...run.args])),
  ...named('format-volume clear-disk remove-partition initialize-disk', (run) => flagCommand('destroy-disk', run)),
  ...named('stop-computer restart-computer', (run) => flagCommand('disrupt-system', run)),
  ...named('new-localuser add-localgroupmember enable-psremoting', (run) => flagCommand('grant-access', run)),
  ...named('icacls takeown', (run) => {
    const parameters = new Parameters(run);
    return (
      parameters.get(/^\/[tr]$/) &&
      run.start([...wordsOf('chown', '-R', 'owner'), ...parameters.positional.slice(0, 1)])
    );
  }),
};

/** Undefined for a program that is not one of these. */
export function runCmdlet(run: Invocation): Value | undefined {
  if (!Object.hasOwn(CMDLETS, run.program)) return undefined;
  return (!/ -whatif(?!:false)/i.test(lineOf(run)) && CMDLETS[run.program]?.(run)) || NOTHING;
}
