import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { shortHash } from '../../core/hash';
import type { Environment } from '../../core/machine';
import type { CommandLine } from './commandUpstream';
import type { Endpoint } from './urlUpstream';

export interface TargetOptions {
  readonly name?: string;
  readonly url?: string;
  readonly bearerEnv?: string;
  /** Each is `Header=VARIABLE`. */
  readonly headerEnv?: readonly string[];
}

/** The server behind a gateway. `name` is for rules and people, and `key` for its pins. */
export type Target = { readonly name: string; readonly key: string } & (Endpoint | { readonly command: CommandLine });

const RUNNER = /^(?:npx|npm|pnpm|pnpx|yarn|bunx?|deno|node|tsx|uvx?|pipx|python[\d.]*|py|docker|podman|java|env|cmd)$/i;
const RUNNER_WORD = /^(?:-.*|\/c|run|exec|dlx|tool|x|\w+=.*)$/;
const TAKES_A_VALUE = /^(?:-[evwr]|--(?:env|env-file|volume|mount|name|network|directory|from|with|python|import))$/;
const NAMELESS = /^(?:index|main|__main__|server|cli|app|dist|build|out|lib|src|bin|\.*)$/;

export function targetOf([program, ...args]: readonly string[], options: TargetOptions, env: Environment): Target {
  const { name, url } = options;
  const identified = (byDefault: string, identity: readonly string[]): Pick<Target, 'name' | 'key'> =>
    name ? { name, key: shortHash('name', name) } : { name: byDefault, key: shortHash(...identity) };

  if (url !== undefined) {
    const endpoint = { url: urlOf(url), headers: headersOf(options, env) };
    return { ...identified(endpoint.url.hostname, [endpoint.url.href]), ...endpoint };
  }
  if (!program) throw new Error("The server's command is empty.");
  const command = [program, ...args] as const;
  // `node server.js` is another server in each folder.
  const located = command.map((word) => (/\.\w+$|[\\/]/.test(word) && existsSync(word) ? resolve(word) : word));
  return { ...identified(nameOf(located), located), command };
}

/** The package, image or script. What a server calls itself will not do: it could step out of its rules. */
function nameOf(words: readonly string[]): string {
  const subject = words.find(
    (word, at) =>
      !RUNNER_WORD.test(word) && !TAKES_A_VALUE.test(words[at - 1] ?? '') && !RUNNER.test(partsOf(word)[0] ?? ''),
  );
  return partsOf(subject ?? '').find((part) => !NAMELESS.test(part)) ?? 'server';
}

/** The parts of a path, last first, without versions and file endings. */
function partsOf(word: string): string[] {
  return word
    .split(/[\\/]/)
    .map((part) =>
      part.replace(/^(?:npm:|jsr:)?@?/, '').replace(/(?:[@:=].*|\.(?:[cm]?[jt]s|py|jar|sh|exe|cmd))$/i, ''),
    )
    .reverse();
}

function urlOf(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol)) throw new Error('--url takes an http or https address.');
  if (url.username || url.password) throw new Error('Put the login in a variable, and name that with --header-env.');
  return url;
}

/** No message repeats what it was given, which may be the secret itself. */
function headersOf({ bearerEnv, headerEnv = [] }: TargetOptions, env: Environment): Record<string, string> {
  const read = (variable: string): string => {
    const value = env[variable]?.trim();
    const shown = /^[A-Z_][A-Z\d_]*$/.test(variable) ? variable : 'named for a header';
    if (!value) throw new Error(`The environment variable ${shown} is not set.`);
    if (/[^\t -~]/.test(value)) throw new Error(`The environment variable ${shown} holds more than one line of ASCII.`);
    return value;
  };
  const entries = headerEnv.map((pair) => {
    const [, header, variable] = /^([\w-]+)=(\w+)$/.exec(pair) ?? [];
    if (!header || !variable) throw new Error('--header-env takes Header=VARIABLE, such as X-Api-Key=MY_KEY.');
    return [header, read(variable)];
  });
  if (bearerEnv !== undefined) entries.push(['Authorization', `Bearer ${read(bearerEnv)}`]);
  return Object.fromEntries(entries);
}
