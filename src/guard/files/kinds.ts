// What a path is, by its name alone.

export const anyOf = (words: string): string => words.trim().split(/\s+/).join('|');

const SYSTEM_FOLDER = new RegExp(
  `^(?:/|(?:/private)?/(?:${anyOf(`bin boot dev etc home lib lib32 lib64 opt proc root sbin srv sys usr var mnt media
  Applications Library System Users Volumes usr/bin usr/sbin usr/lib usr/lib64 usr/local usr/share var/lib`)})` +
    '|/(?:home|Users)/[^/]+|(?:/mnt)?/[a-z](?:/Windows(?:/System32)?|/Program Files[^/]*|/Users(?:/[^/]+)?)?)$',
  'i',
);

const BUILT = new RegExp(
  `(?:^|/)(?:${anyOf(`node_modules bower_components dist build out target coverage obj tmp temp logs? __pycache__ _build
  _site htmlcov \\.?venv DerivedData Pods storybook-static playwright-report test-results [^/]*\\.egg-info \\.[\\w-]*cache
  \\.(?:next|nuxt|turbo|output|svelte-kit|angular|vite|gradle|tox|nox|nyc_output|terraform|dart_tool|expo|DS_Store|coverage)
  [^/]*\\.(?:log|tmp|py[co]|o|class|tsbuildinfo|swp|orig|rej)`)})(?:/|$)`,
);

const CACHE =
  /^~\/(?:\.cache\/.|Library\/Caches\/.|\.npm\/_(?:cacache|npx|logs)|\.gradle\/caches|\.yarn\/(?:berry\/)?cache|\.cargo\/registry|\.m2\/repository|\.nuget\/packages|\.bun\/install\/cache|go\/pkg\/mod|Library\/Developer\/Xcode\/DerivedData)|^\/var\/(?:lib\/apt\/lists|cache\/(?:apt|apk|dnf|yum))\/./;

const DISK =
  /^\/dev\/(?:[shv]d[a-z*]|xvd|nvme|mmcblk|r?disk|md\d|dm-|mapper\/|nbd|vg\w*\/|root$|k?mem$)|PhysicalDrive\d/i;

const LOGIN_FILE =
  /\/(?:\.ssh\/(?:authorized_keys2?|rc)|administrators_authorized_keys|\.[rs]hosts|\.k5login)$|^(?:\/private)?\/etc\/(?:sudoers|doas\.conf|passwd$|g?shadow$|group$|pam\.d\/|ssh\/sshd_config)/;

const SYSTEM_FILE =
  /^(?:\/private)?\/(?:etc|boot|s?bin|lib(?:64)?|usr\/(?:s?bin|lib)|System|proc\/sysrq-trigger|[a-z]\/Windows)(?:\/|$)/;

const STARTUP_FILE =
  /\/(?:\.(?:bashrc|bash_profile|profile|zshrc|zshenv|zprofile|envrc)|config\.fish|\w*_?profile\.ps1)$/i;

/** The root, a folder that the system needs, or anybody's home. */
export const isSystemFolder = (path: string): boolean => SYSTEM_FOLDER.test(path);
/** What a build makes again. The path is relative to the project, which may itself lie in a `build`. */
export const isBuilt = (path: string): boolean => BUILT.test(path);
export const isCache = (shown: string): boolean => CACHE.test(shown);
export const isDisk = (path: string): boolean => DISK.test(path);
export const isLoginFile = (path: string): boolean => LOGIN_FILE.test(path);
export const isSystemFile = (path: string): boolean => SYSTEM_FILE.test(path);
export const isStartupFile = (path: string): boolean => STARTUP_FILE.test(path);

/** `folder/*` takes as much as `folder` does. */
export function withoutFinalStars(path: string): string {
  const names = path.split('/');
  while (/^(?:\*+|\.\*|\*\.\*|\.\[[!^]\.\]\*|\.\?\?\*)$/.test(names.at(-1) ?? '')) names.pop();
  return names.join('/') || '/';
}
