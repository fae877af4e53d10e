import { Scope } from '../core/shell/scope';
import { SureRoute } from '../core/shell/sureRoute';
import { concatenated, isKnown, NOTHING, PastLimit, SOMETHING, UNKNOWN, UNSET, type Value } from '../core/shell/value';
import { type ShellCommand, type ShellHost, ShellWalker } from '../core/shell/walk';
import { read, show, write } from './files/access';
import { isSecretVariable } from './files/secrets';
import { downloadIn, marksOf, REMOTE_HOME, type Remote, type Site } from './files/site';
import type { Inspection } from './inspection';
import { looksLikePowerShell, readWindowsScript } from './languages/windowsShells';
import { matchText } from './policy/custom';
import { programNamed } from './programs/catalog';
import { checkHubUse, NAMES_HUB } from './programs/hub';
import { runFile } from './programs/interpreters';
import { type Changes, type Invocation, madeFrom, textsOf } from './programs/invocation';
import { ScriptInspection } from './scriptInspection';

const DEEPEST = 100;

/** Judges shell commands: follows the script, and hands each command to what is known about its program. */
export class Shell {
  private readonly walker: ShellWalker;
  private readonly scriptsRoute: SureRoute;
  private remote: Remote | undefined;
  private depth = 0;
  private isSyntaxWrong = false;
  private namesCmdlet = false;

  /** With a route, it is the shell of a saved script. */
  constructor(
    private readonly inspection: Inspection,
    private readonly route?: SureRoute,
  ) {
    this.scriptsRoute = route ?? new SureRoute(inspection.places);
    const host: ShellHost = {
      run: (command) => this.run(command),
      locate: inspection.places.locate,
      unset: (name) => ({ text: UNSET, marks: isSecretVariable(name) ? { token: `$${name}` } : undefined }),
      notice: (node) => {
        if (node.type === 'Script' && node.errors?.length) this.isSyntaxWrong = true;
      },
      onForkBomb: () => inspection.flag('disrupt-system', 'a fork bomb'),
    };
    this.walker = new ShellWalker(host, route);
  }

  judge(source: string, cwd: string, isPowerShell = false): void {
    const { inspection } = this;
    inspection.source = source;
    if (!isPowerShell) show(this.walker.read(source, this.freshScope(cwd)), { inspection });
    // Some harnesses call their tool Bash whatever shell it starts.
    if (isPowerShell || this.namesCmdlet || (this.isSyntaxWrong && looksLikePowerShell(source))) {
      const run = this.invocation('powershell', { words: [], assigned: [], scope: this.freshScope(cwd) });
      show(run.script({ text: source }, { language: 'powershell' }), run);
    }
  }

  private freshScope(cwd: string, remote?: Remote): Scope {
    const { home, hub, temp, project } = this.inspection.places;
    const local = { HOME: home, USERPROFILE: home, TMPDIR: temp, HARNESS_HUB_HOME: hub, CLAUDE_PROJECT_DIR: project };
    const derived = {
      XDG_CONFIG_HOME: `${home}/.config`,
      USER: home.slice(home.lastIndexOf('/') + 1),
      SHELL: 'sh',
      IFS: ' ',
    };
    const scope = new Scope(cwd);
    for (const [name, text] of Object.entries(remote ? { HOME: REMOTE_HOME } : { ...local, ...derived }))
      scope.set(name, [{ text }]);
    return scope;
  }

  private run(command: ShellCommand): Value {
    const { redirects, scope } = command;
    const site: Site = { inspection: this.inspection, cwd: scope.cwd, remote: this.remote };
    let { input } = command;
    for (const { kind, file } of redirects) if (kind === 'read') input = read(file, site);
    let output = this.start({ ...command, input });
    for (const { kind, file, isAside } of redirects) {
      if (/^\/dev\/tcp\//.test(file.text) && /sh$/.test(command.words[0]?.text ?? ''))
        this.inspection.flag('grant-access', `a shell on ${file.text}`);
      if (kind === 'read') continue;
      write(file.text, isAside ? { text: UNKNOWN } : output, kind, site);
      if (!isAside) output = NOTHING;
    }
    return output;
  }

  private start(command: Command): Value {
    const { inspection } = this;
    inspection.secondsLeft();
    // An empty `$SUDO` leaves the command that follows it.
    const first = command.words.findIndex(({ text }) => text !== UNSET);
    const words = first > 0 ? command.words.slice(first) : command.words;
    const name = words[0]?.text ?? '';
    const program = name
      .slice(Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1)
      .toLowerCase()
      .replace(/\.(?:exe|cmd|com)$/, '');
    const run = this.invocation(program, { ...command, words });
    checkHubUse(run, command.scope);
    if (!words[0]) return command.input ?? NOTHING;
    if (program === 'for') return NOTHING;
    if (this.depth === 0 && looksLikePowerShell(name)) this.namesCmdlet = true;
    if (inspection.policy.custom.length > 0)
      matchText(
        'command',
        [program, name].map((each) => [each, ...textsOf(run.args)].join(' ')),
        inspection,
      );
    const downloaded = marksOf(words[0]).download;
    if (downloaded && !isKnown(program)) inspection.flag('run-download', downloaded);
    if (name.includes('/')) runFile(words[0], run);
    const output = programNamed(program)?.(run);
    if (/^(?:pgrep|pidof|grep|lsof|harness-hub)$/.test(program) && NAMES_HUB.test(textsOf(words).join(' ')))
      return madeFrom(output ?? undefined, { text: UNKNOWN, marks: { hub: name } });
    // A program that is handed one credential uses it, and does not print it.
    const { token: _, ...marks } = run.input?.marks ?? {};
    return output ?? { text: UNKNOWN, marks };
  }

  private invocation(program: string, { words, input, assigned, scope }: Command): Invocation {
    const run: Invocation = {
      inspection: this.inspection,
      cwd: scope.cwd,
      remote: this.remote,
      program,
      args: words.slice(1),
      input,
      assigned,
      start: (inner, changes = {}) =>
        this.nested(scope, changes, (within) => {
          const all = [...assigned, ...(changes.variables ?? []).map(([name]) => name)];
          return this.start({
            words: inner,
            input: 'input' in changes ? changes.input : input,
            assigned: all,
            scope: within,
          });
        }),
      script: (source, changes = {}) =>
        this.nested(scope, changes, (within) => {
          const download = downloadIn(source);
          if (download) this.inspection.flag('run-download', download);
          const given = 'input' in changes ? changes.input : input;
          const { language, savedAs } = changes;
          if (savedAs) return this.readSaved(source.text, savedAs, within);
          if (!language) return this.walker.read(source.text, within, given);
          return readWindowsScript(
            source.text,
            language,
            this.invocation(language, { words: [], assigned, scope: within }),
          );
        }),
    };
    return run;
  }

  private readSaved(source: string, name: string, scope: Scope): Value {
    const shell = new Shell(new ScriptInspection(this.inspection, name), this.scriptsRoute);
    shell.depth = this.depth;
    shell.inspection.source = source;
    try {
      shell.walker.read(source, scope);
    } catch {
      // What was found so far stands. The call did not write this script, and is not asked about because it is hard to read.
    }
    return SOMETHING;
  }

  private nested(scope: Scope, changes: Changes, work: (within: Scope) => Value): Value {
    if (++this.depth > DEEPEST) throw new PastLimit('is nested too deeply');
    const outer = this.remote;
    const { remote = outer, cwd, parameters, variables = [] } = changes;
    // What a saved script defines would otherwise be judged as if the call had spelled it out.
    const own = changes.isSameShell && (this.route || !changes.savedAs) ? scope : scope.child(cwd);
    const within = remote === outer ? own : this.freshScope(cwd ?? REMOTE_HOME, remote);
    if (parameters) {
      within.set('0', [concatenated(parameters.slice(0, 1))]);
      within.set('@', parameters.slice(1));
    }
    for (const [name, value] of variables) within.set(name, [value]);
    this.remote = remote;
    const output = work(within);
    this.remote = outer;
    this.depth--;
    return output;
  }
}

type Command = Pick<ShellCommand, 'words' | 'input' | 'assigned' | 'scope'>;
