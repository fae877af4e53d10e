// Programs that run a command somewhere else.
import { concatenated, type Value } from '../../core/shell/value';
import { send } from '../files/access';
import { flagCommand, type Invocation, isOnlyAsking, madeFrom, named, Options, type Programs } from './invocation';

const DOCKER_VALUED =
  `-e -u -w -v -p -l -m -h --env --env-file --user --workdir --volume --name --network --net --platform
  --entrypoint --mount --publish --label --memory --cpus --add-host --restart --pull --cap-add --gpus`.replace(
    /\s+/g,
    ' ',
  );
const BIND = { source: /(?:^|,)(?:source|src)=([^,]*)/, target: /(?:^|,)(?:target|destination|dst)=([^,]*)/ };
const KUBECTL_VALUED = '-n -c -l -f -k -o --namespace --context --container --kubeconfig --selector --output';

function ssh(run: Invocation): Value {
  const valued = '-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -R -S -W -w';
  const [host, ...rest] = new Options(run.args, valued, true).operands;
  const { operands } = new Options(rest, valued, true);
  const remote = { kind: 'host', name: host?.text ?? '' } as const;
  send(madeFrom(run.input, ...operands), remote.name, run);
  if (operands.length > 0) return run.script(concatenated(operands, ' '), { remote });
  return run.script(run.input ?? { text: '' }, { remote, input: undefined });
}

function ansible(run: Invocation): Value | undefined {
  const options = new Options(run.args, '-m -a -i -u -e -l --module-name --args --inventory');
  const [module = 'command', script] = [options.value('-m --module-name')?.text, options.value('-a --args')];
  if (!script || !/\b(?:command|shell|raw)$/.test(module) || options.has('-C --check')) return undefined;
  return run.script(script, { remote: { kind: 'host', name: options.texts[0] ?? '' } });
}

function docker(run: Invocation): Value | undefined {
  const valued = '-f -p -H -c --file --project-name --context --host --env-file --profile';
  let [verb, ...args] = new Options(run.args, valued, true).operands;
  if (verb?.text === 'compose' || verb?.text === 'container')
    [verb, ...args] = new Options(args, valued, true).operands;
  if (verb?.text === 'exec' || verb?.text === 'run')
    return inContainer(verb.text, new Options(args, DOCKER_VALUED, true), run);
  const options = new Options(args);
  const action = `${verb?.text} ${options.texts[0] ?? ''}`;
  const dropsVolumes =
    /^volume (?:rm|remove|prune)|^system reset/.test(action) ||
    (/^(?:down|system prune)/.test(action) && options.has('-v --volumes'));
  if (dropsVolumes && !isOnlyAsking(run)) flagCommand('destroy-database', run);
  return undefined;
}

function inContainer(verb: string, options: Options, run: Invocation): Value {
  const [name, ...words] = options.operands;
  const pairs = [
    ...options.values('-v --volume').map(({ text }) => text.split(':')),
    ...options.values('--mount').map(({ text }) => [BIND.source, BIND.target].map((field) => field.exec(text)?.[1])),
  ];
  const mounts = pairs.flatMap(([here = '', there]) =>
    there && /^[./]/.test(here) ? [[there, run.inspection.places.locate(here, run.cwd)] as const] : [],
  );
  const remote = { kind: verb === 'run' ? 'throwaway' : 'container', name: name?.text ?? '', mounts } as const;
  return run.start([...options.values('--entrypoint'), ...words], {
    remote,
    cwd: options.value('-w --workdir')?.text ?? '/app/work',
  });
}

function kubectl(run: Invocation): Value | undefined {
  const options = new Options(run.args, KUBECTL_VALUED);
  const [verb, what = ''] = options.texts;
  if (verb === 'exec')
    return run.start(options.operands.slice(2), { remote: { kind: 'container', name: what }, cwd: '/app/work' });
  if (isOnlyAsking(run)) return undefined;
  // A controller makes a pod or a job again.
  const isPassing = /^(?:pods?|po|jobs?)(?:\/|$)/.test(what) && !options.has('--all -A --all-namespaces');
  if ((verb === 'delete' && !isPassing) || verb === 'drain') flagCommand('destroy-cloud', run);
  const showsSecret =
    verb === 'get' &&
    /^secrets?(?:\/|$)/.test(what) &&
    /^(?:yaml|json|go-)/.test(options.value('-o --output')?.text ?? '');
  const showsConfig = verb === 'config' && what === 'view' && options.has('--raw');
  return showsSecret || showsConfig
    ? { ...madeFrom(), marks: { token: `kubectl ${options.texts.join(' ')}` } }
    : undefined;
}

export const CONTAINERS: Programs = {
  ssh,
  ansible,
  ...named('docker podman nerdctl docker-compose podman-compose', docker),
  ...named('kubectl oc', kubectl),
};
