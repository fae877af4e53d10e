import { posix } from 'node:path';
import { fitsWildcard, mayMatch } from '../policy/wildcard';
import { anyOf } from './kinds';
import { isGlob, mayBeIn, mayHold, type Places } from './places';

/** Programs load an `environment` file all the time, so it counts only when its text goes somewhere. */
export type SecretKind = 'environment' | 'credentials';

const ENVIRONMENT_FILE = /^(?:\.env(?:[._-].+)?|.+\.env|\.dev\.vars)$/i;
const NOT_REAL =
  /(?:^|[._-])(?:examples?|samples?|templates?|tmpl|tpl|dist|defaults?|schema|fake|dummy|mock|enc|gpg|age)(?:[._-]|$)|\.(?:pub|md|[cm]?[jt]sx?|py|go|rs|rb)$|^(?:process|import\.meta)\.env$/i;
const FIXTURE_FOLDER = /(?:^|\/)(?:node_modules|site-packages|_*fixtures_*|testdata|examples?|locales?|i18n)\//;
const CREDENTIALS_NAME = new RegExp(
  `^(?:${anyOf(`id_(?:rsa|dsa|ecdsa|ed25519).* [._]netrc \\.git-credentials \\.pgpass \\.pypirc \\.vault-token \\.htpasswd
  \\.?credentials\\.(?:json|toml|tfrc\\.json) application_default_credentials\\.json client_secret.*\\.json kubeconfig
  service[-_]?account.*\\.json \\.?secrets\\.(?:json|ya?ml|toml) master\\.key terraform\\.tfstate ssh_host_\\w+_key
  .+\\.(?:p12|pfx|jks|ppk|kdbx|creds|keychain(?:-db)?) machine-seed wallet\\.dat logins\\.json key4\\.db cookies\\.sqlite Login\\sData`)})$`,
  'i',
);
/** Folders and files in a home. */
const IN_HOME =
  `.ssh .aws .gnupg .azure .kube .password-store .config/gcloud .config/gh .config/op .config/hub .config/doctl
  .config/rclone .config/sops .config/github-copilot .docker/config.json .npmrc .yarnrc.yml .my.cnf .s3cfg .boto .netrc
  .git-credentials .gem/credentials .cargo/credentials .m2/settings.xml .oci .local/share/keyrings Library/Keychains
  .codex/auth.json .gemini/oauth_creds.json .qwen/oauth_creds.json .local/share/opencode/auth.json .pi/agent/auth.json`.split(
    /\s+/,
  );
const PUBLIC_IN_HOME =
  /\.pub$|^\.ssh\/(?:config|known_hosts|authorized_keys|allowed_signers)|^\.aws\/config$|^\.kube\/(?:http-)?cache|^\.gnupg\/.*\.conf$|^\.config\/gh\/config\.yml$|^\.config\/gcloud\/(?:configurations|logs)/;
const ON_SYSTEM =
  /^(?:\/private)?\/etc\/(?:g?shadow-?$|master\.passwd$|ssl\/private)|^\/proc\/[^/]+\/environ$|\/secrets\/kubernetes\.io\/.*token$|^\/run\/secrets\/|\/(?:Default|Profile \d+)\/(?:Network\/)?Cookies$/;
const ANY_HOME = /^(?:\/root|(?:\/[a-z])?\/(?:home|Users)\/[^/]+)\//;
const SERVER_SECRET = /"(?:token|password)"\s*:/;
const LARGEST_KEY = 100_000;

export function secretKindOf(path: string, places: Places): SecretKind | undefined {
  const name = posix.basename(path);
  if (ON_SYSTEM.test(path) || ((path.includes('/.') || path.includes('/Library/')) && isInHome(path, places)))
    return 'credentials';
  if (holdsEveryProjectsMemory(path, places)) return 'credentials';
  const kind = kindByName(name) ?? kindByContent(path, name, places);
  return kind && !NOT_REAL.test(name) && !FIXTURE_FOLDER.test(places.shown(path)) ? kind : undefined;
}

/** Reading these would get round the bounds of a project, and the limits that the user has set on it. */
function holdsEveryProjectsMemory(path: string, { hub }: Places): boolean {
  return path === hub || mayBeIn(`${hub}/store`, path) || mayBeIn(`${hub}/spool`, path);
}

function kindByName(name: string): SecretKind | undefined {
  if (ENVIRONMENT_FILE.test(name)) return 'environment';
  if (CREDENTIALS_NAME.test(name)) return 'credentials';
  // A glob counts when it is aimed at such a file, as `*` is not.
  if (!isGlob(name) || !/^[.*]{0,2}[a-z]/.test(name)) return undefined;
  if (fitsWildcard(name, '.env') || mayMatch(name, '.env') || (name.startsWith('.e') && mayMatch(name, '.env.local')))
    return 'environment';
  return name.startsWith('id_') && mayMatch(name, 'id_rsa') ? 'credentials' : undefined;
}

/** A `.pem` is as often a certificate as a key, and most projects' `.npmrc` holds no token, nor do the hub's settings. */
function kindByContent(path: string, name: string, places: Places): SecretKind | undefined {
  const isHubSettings = name === 'settings.jsonc' || name === 'last-good-settings.json';
  if (!isHubSettings && !/\.(?:pem|key|p8)$|^\.npmrc$/.test(name)) return undefined;
  const text = places.textOf(path, LARGEST_KEY);
  if (isHubSettings) return text?.includes('"machines"') && SERVER_SECRET.test(text) ? 'credentials' : undefined;
  if (name === '.npmrc') return /_(?:auth|authToken|password) ?= ?[^$\s]/.test(text ?? '') ? 'credentials' : undefined;
  if (text?.includes('-----BEGIN')) return text.includes('PRIVATE KEY') ? 'credentials' : undefined;
  return /cert|chain|pub|crt|csr|bundle|(?:^|[._-])(?:root)?ca[._-]/i.test(name) ? undefined : 'credentials';
}

function isInHome(path: string, places: Places): boolean {
  const home = path.startsWith(`${places.home}/`) ? `${places.home}/` : ANY_HOME.exec(path)?.[0];
  if (home === undefined) return false;
  const inHome = path.slice(home.length);
  if (PUBLIC_IN_HOME.test(inHome)) return false;
  const names = inHome.split('/');
  return IN_HOME.some((secret) => {
    const depth = secret.split('/').length;
    return names.length >= depth && mayHold(names.slice(0, depth).join('/'), secret);
  });
}

/** Whether the name of a variable says that it holds a credential. */
export function isSecretVariable(name: string): boolean {
  return (
    /(?:^|_)(?:SECRET|TOKEN|PASSWORD|PASSWD|(?:API|SECRET|ACCESS|PRIVATE)_?KEY)$/.test(name) &&
    !/PUBLIC|^VITE_/.test(name)
  );
}
