import { NOTHING, type Value } from '../../core/shell/value';
import { marksOf, whereIs } from '../files/site';
import { flagCommand, type Invocation, isOnlyAsking, named, Options, type Programs } from './invocation';
import { lookUp } from './packageLookUp';
import { runPackageScript } from './savedScripts';
import { under, wrapper } from './wrappers';

const ADDRESS =
  /(?:^|@ ?)(?:https?:\/\/|git(?:\+\w+)?:|git@|ssh:\/\/|(?:github|gitlab|bitbucket|gist):|(?:hg|svn|bzr)\+)/;
const GITHUB_SHORTHAND = /^[a-z\d][\w-]*\/[\w.-]+(?:#.*)?$/i;
const NPM_VALUED =
  '-C -w -F -p -c --prefix --workspace --filter --registry --cwd --dir --cache --tag --package --call --userconfig';
const PIP_VALUED =
  '-i -f -t -c -r -p --index-url --extra-index-url --index --default-index --find-links --proxy --target --trusted-host --python --group --source --directory --project';

function install(ecosystem: 'npm' | 'PyPI', specs: readonly string[], run: Invocation): void {
  for (const spec of isOnlyAsking(run) ? [] : specs) {
    const isShorthand =
      ecosystem === 'npm' &&
      GITHUB_SHORTHAND.test(spec) &&
      !spec.endsWith('.tgz') &&
      !run.inspection.places.exists(whereIs(spec, run).path);
    if (ADDRESS.test(spec) || isShorthand) run.inspection.flag('install-from-url', spec);
    else lookUp(ecosystem, spec, run.inspection);
  }
}

function npx(run: Invocation): Value {
  const options = new Options(run.args, NPM_VALUED, true);
  const [tool = { text: '' }, ...args] = options.operands;
  const packages = options.values('-p --package').map(({ text }) => text);
  const isInstalled = (): boolean =>
    run.inspection.places.exists(`${run.inspection.places.project}/node_modules/.bin/${tool.text}`);
  install('npm', packages.length > 0 ? packages : [tool.text].filter(() => !isInstalled()), run);
  const script = options.value('-c --call');
  return script ? run.script(script) : run.start([{ text: tool.text.replace(/(?<=.)@[^/]*$/, '') }, ...args]);
}

function npm(run: Invocation): Value | undefined {
  const [verb, ...args] = new Options(run.args, NPM_VALUED, true).operands;
  const action = verb?.text ?? '';
  if (action === 'global' || action === 'workspace')
    return npm({ ...run, args: action === 'global' ? args : [{ text: '--workspaces' }, ...args.slice(1)] });
  if (/^(?:exec|x|dlx)$/.test(action)) return npx({ ...run, args });
  if (/^(?:i|in|install|add)$/.test(action)) install('npm', new Options(args, NPM_VALUED).texts, run);
  else if (action === 'unpublish' && !isOnlyAsking(run)) flagCommand('destroy-cloud', run);
  // The others run a package's program by its name.
  else if (
    run.program !== 'npm' &&
    verb &&
    /^(?:rimraf|prisma|harness-hub|wrangler|supabase|cdk|sequelize|typeorm)$/.test(action)
  )
    return run.start([verb, ...args]);
  else runScript(run);
  return undefined;
}

function runScript(run: Invocation): void {
  const { program, args, inspection, cwd } = run;
  const all = new Options(args, NPM_VALUED);
  // These run the script of another package, which is not looked for.
  if (isOnlyAsking(run) || all.has('-w -r -F --workspace --workspaces --recursive --filter')) return;
  const isNpm = program === 'npm';
  // npm keeps the options for itself, up to a `--`. The others hand the script all that follows its name.
  const words = isNpm ? all.operands : new Options(args, NPM_VALUED, true).operands;
  const isExplicit = /^run(?:-script)?$/.test(words[0]?.text ?? '');
  const [{ text: name } = NOTHING, ...rest] = words.slice(isExplicit ? 1 : 0);
  if (isNpm && !isExplicit && !/^(?:t|test|start|stop|restart)$/.test(name)) return;
  const folder = inspection.places.locate(all.value('-C --prefix --cwd --dir')?.text ?? '.', cwd);
  runPackageScript(name === 't' && !isExplicit ? 'test' : name, rest, { ...run, cwd: folder });
}

function uvx(run: Invocation): Value {
  const options = new Options(run.args, `${PIP_VALUED} --from --with --spec --env-file --extra`, true);
  const extras = options.values('--from --with --spec').map(({ text }) => text);
  const isOwnTool = run.program === 'uv' && !ADDRESS.test(options.texts[0] ?? '');
  install('PyPI', isOwnTool || options.has('--from --spec') ? extras : [...extras, ...options.texts.slice(0, 1)], run);
  return run.start(options.operands);
}

function pip(run: Invocation): void {
  const options = new Options(run.args, PIP_VALUED);
  const at = options.texts.slice(0, 2).findIndex((text) => /^(?:install|add|inject)$/.test(text));
  const listed = options
    .values('-r')
    .map(({ text }) => text)
    .filter((text) => ADDRESS.test(text));
  if (at >= 0) install('PyPI', [...options.texts.slice(at + 1), ...listed], run);
}

function otherInstaller(run: Invocation): void {
  const options = new Options(run.args, '--git --source -s --index --repository -X');
  if (
    !options.has('-i -U --install') &&
    !options.texts.some((text) => /^(?:install|add|localinstall|specific_install)$/.test(text))
  )
    return;
  const downloads = options.texts.flatMap(
    (text) => marksOf(run.inspection.written.get(whereIs(text, run).path)).download ?? [],
  );
  const addresses = [
    ...options.values('--git').map(({ text }) => text),
    ...options.texts.filter((text) => ADDRESS.test(text)),
  ];
  for (const address of [...addresses, ...downloads]) run.inspection.flag('install-from-url', address);
}

export const PACKAGE_MANAGERS: Programs = {
  ...named('npm pnpm yarn bun', npm),
  ...named('npx pnpx bunx', npx),
  ...named('pip poetry pipenv pdm', pip),
  ...named('uv pipx', (run) => {
    pip(run);
    return under('run', uvx)(run);
  }),
  uvx,
  corepack: wrapper({}),
  ...named('cargo gem bundle brew apt apt-get dpkg rpm dnf yum apk pacman', otherInstaller),
};
