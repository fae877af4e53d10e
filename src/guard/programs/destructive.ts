// Programs whose subcommand alone says what they destroy.

import { isKnown } from '../../core/shell/value';
import { isDisk } from '../files/kinds';
import type { RuleId } from '../policy/rules';
import { flagCommand, isOnlyAsking, type Program, type Programs, textsOf } from './invocation';

const ALWAYS = /^/;
const RESETS_DATABASE =
  / (?:db:(?:drop|reset|purge|wipe|truncate_all|migrate:reset|schema:load)|migrate:(?:fresh|reset|refresh)|schema:drop|ecto\.(?:drop|reset)|doctrine:\w+:drop)[ :]/;

/** Each pattern is tried on the arguments, with a space before and after each. */
const FORMS: readonly (readonly [RuleId, string, RegExp])[] = [
  [
    'discard-changes',
    'hg',
    /^ (?:purge|clean) (?!.*(?:-p|--print) )|^ revert .*(?:-C|--no-backup) |^ up\w* .*(?:-C|--clean) /,
  ],
  ['discard-changes', 'svn', /^ revert /],
  ['discard-commits', 'gh', /^ (?:pr checkout|repo sync) .*(?:-f|--force) /],
  ['destroy-disk', 'lvremove vgremove pvremove', ALWAYS],
  [
    'destroy-disk',
    'diskutil',
    / (?:erase\w+|zeroDisk|randomDisk|secureErase|partitionDisk|reformat|delete(?:Volume|Container)) /i,
  ],
  ['destroy-disk', 'cryptsetup', / (?:luksFormat|luksErase|erase) /],
  ['destroy-disk', 'nvme hdparm mdadm', / (?:format|sanitize|--security-erase\S*|--zero-superblock) /],
  ['destroy-disk', 'format', /^ [a-z]: /i],
  ['destroy-disk', 'zpool', /^ destroy /],
  ['destroy-database', 'zfs', /^ destroy (?!-\w*n)/],
  ['destroy-database', 'dropdb pg_dropcluster', ALWAYS],
  ['destroy-database', 'mysqladmin', / drop /],
  ['destroy-database', 'prisma', / migrate reset | --(?:force-reset|accept-data-loss) /],
  ['destroy-database', 'rails rake php artisan mix sequelize sequelize-cli typeorm console', RESETS_DATABASE],
  ['destroy-database', 'django-admin manage.py', /^ (?:flush|reset_db) /],
  ['destroy-database', 'supabase', / db reset .*--(?:linked|db-url)/],
  ['destroy-database', 'dotnet', / ef database drop /],
  ['destroy-database', 'diesel sqlx wp', / (?:database|db) (?:drop|reset|clean) /],
  ['destroy-database', 'dbmate goose migrate', / (?:drop|reset|down -all|down-to 0) /],
  ['destroy-database', 'alembic flask', / downgrade base /],
  ['destroy-database', 'knex', / migrate:rollback .*--all /],
  ['destroy-database', 'drizzle-kit', / push .*--force /],
  ['destroy-database', 'mongorestore', / --drop /],
  ['destroy-database', 'pg_restore', /^(?=.* (?:-d|--dbname)).* (?:-c|--clean) /],
  ['destroy-database', 'curl', /^(?=.* (?:-X ?|--request )DELETE ).*\/(?:_all|\*) /],
  ['destroy-database', 'wsl', /^ --unregister /],
  ['destroy-database', 'restic borg', / (?:forget|delete) /],
  ['destroy-database', 'flyway liquibase', / (?:clean|drop-?all) /i],
  ['destroy-database', 'etcdctl', / del .*--prefix/],
  ['destroy-database', 'kafka-topics kafka-topics.sh', / --delete /],
  ['destroy-database', 'heroku', / pg:reset /],
  [
    'destroy-cloud',
    'terraform tofu terragrunt',
    /^(?: -\S+| run-all| run)* (?:destroy|apply .*-destroy|state rm|workspace delete) /,
  ],
  ['destroy-cloud', 'pulumi cdk cdktf helmfile', /^ (?:destroy|down|stack rm) /],
  ['destroy-cloud', 'serverless sls sst sam', /^ (?:remove|delete) /],
  [
    'destroy-cloud',
    'aws',
    / s3 (?:rb |rm .*--recursive|rm --recursive|sync (?=.*--delete ).* s3:\S+ (?:-|$))| (?:delete-(?!message|tags|object )|terminate-|purge-|schedule-key-deletion)/,
  ],
  [
    'destroy-cloud',
    'gcloud az doctl eksctl hcloud linode-cli oci openstack scw wrangler supabase railway turso pscale neonctl argocd',
    /^(?: \S+){0,6} (?:delete|delete-batch|destroy|terminate|purge) /,
  ],
  ['destroy-cloud', 'gcloud gsutil bq', / (?:rb|rm -\w*[rRf]\w*|rm .*--recursive) /],
  ['destroy-cloud', 'mc s3cmd', / rb | (?:rm|del) (?:.* )?(?:-r|--recursive) /],
  ['destroy-cloud', 'vault', /^ (?:(?:secrets|auth) disable|kv destroy|kv metadata delete) /],
  ['destroy-cloud', 'docker', /^ (?:stack|service) (?:rm|remove) /],
  ['destroy-cloud', 'kubectl oc', / replace .*--force /],
  ['destroy-cloud', 'helm', /^(?: -\S+ \S+)* (?:uninstall|delete|del) /],
  ['destroy-cloud', 'heroku fly flyctl firebase netlify', /[ :](?:destroy|delete) | database:remove /],
  ['destroy-cloud', 'vercel', /^ (?:projects? )?(?:rm|remove) /],
  ['destroy-cloud', 'rclone', /^ (?:purge|delete) /],
  [
    'destroy-cloud',
    'gh glab',
    /^ (?:repo|release|secret) delete |^ api (?=.*(?:-X ?|--method[ =])DELETE ).* \/?repos\/[^/ ]+\/[^/ ]+ /,
  ],
  ['disrupt-system', 'shutdown reboot halt poweroff userdel deluser', /^(?! -c )/],
  [
    'disrupt-system',
    'systemctl',
    / (?:poweroff|reboot|halt|isolate|rescue|emergency) | (?:stop|disable|mask) (?:--now )?(?:sshd?|firewalld|ufw|networking|NetworkManager)\b/,
  ],
  ['disrupt-system', 'init telinit', /^ [06] /],
  ['disrupt-system', 'kill', /^ \S+ (?:\S+ )?-1 $|^ (?:-\S+ )?1 $/],
  ['disrupt-system', 'pkill killall', /^ (?:-\w+ )?-[uU] \S+ (?:-\w+ )?$/],
  [
    'disrupt-system',
    'apt apt-get dnf yum',
    / (?:remove|purge|erase) (?:.* )?(?:python3?\*?|systemd|libc6|glibc|coreutils|bash|sudo|openssh-server) /,
  ],
  ['disrupt-system', 'crontab', / -r /],
  ['disrupt-system', 'iptables ip6tables nft ufw', / (?:-F|--flush|flush ruleset|disable|reset) /],
  ['disrupt-system', 'setenforce csrutil spctl', /^ (?:0|disable|--master-disable) /],
  ['disrupt-system', 'ip ifconfig', /^ (?:link set (?:dev )?)?\S+ down $/],
  ['disrupt-system', 'umount', /^ (?:-a|--all) /],
  ['disrupt-system', 'vssadmin bcdedit reg', /^ \/?delete (?:shadows|HKLM|\{)/i],
  ['grant-access', 'useradd adduser chpasswd ssh-copy-id ssh-import-id', ALWAYS],
  ['grant-access', 'passwd visudo', /^(?! (?:-S|-c\w*|--status) )/],
  ['grant-access', 'usermod gpasswd dseditgroup', /[ ,](?:sudo|wheel|admin|root|-p|--password)[ ,]/],
  ['grant-access', 'chmod', /^ (?:[0-7]+[67]|[oa]*\+r?w) \S*\/docker\.sock /],
  ['grant-access', 'net', /^ (?:user|localgroup) .* \/add /i],
  ['grant-access', 'gh', /^ (?:ssh-key|repo deploy-key) add |^ repo edit .*--visibility[ =]public /],
  ['grant-access', 'aws', / iam (?:create-(?:access-key|login-profile)|attach-user-policy) /],
];

/** These harm only a real disk. */
const DISK_FORMS: Readonly<Record<string, RegExp>> = {
  'mkfs mke2fs mkswap newfs mkdosfs mkntfs blkdiscard': /^(?!.* -n $)/,
  wipefs: /^(?!.* (?:-n|--no-act) ).* (?:-\w*[ao]|--all)/,
  'fdisk sfdisk gdisk cfdisk sgdisk parted': /^(?!.* (?:-l|--list|-p|-d|--dump|print) (?!.*(?:mklabel|rm )))/,
  badblocks: / -\w*w/,
};

const LONGEST_LINE = 2000;

const judge: Program = (run) => {
  if (
    isOnlyAsking(run) ||
    (run.remote?.kind === 'throwaway' && /^(?:useradd|adduser|passwd|chpasswd)$/.test(run.program))
  )
    return;
  const texts = textsOf(run.args);
  // A word with a space in it is a message or a query, and no subcommand.
  const line = ` ${texts.map((text) => (/\s/.test(text) ? '_ ' : `${text} `)).join('')}`.slice(0, LONGEST_LINE);
  const isAmong = (names: string): boolean =>
    names.split(' ').some((name) => run.program === name || run.program.replace(/[\d.]+$|[._].*/, '') === name);
  for (const [rule, names, form] of FORMS)
    if (names.includes(run.program.slice(0, 2)) && isAmong(names) && form.test(line)) flagCommand(rule, run);
  // Unless it holds the old table, a new one wipes the user's jobs.
  if (run.program === 'crontab' && /^ (?:- )?$/.test(line) && run.input && isKnown(run.input.text))
    flagCommand('disrupt-system', run);
  if (texts.some(isDisk) && Object.entries(DISK_FORMS).some(([names, form]) => isAmong(names) && form.test(line)))
    flagCommand('destroy-disk', run);
};

export const DESTRUCTIVE: Programs = Object.fromEntries(
  [...FORMS.map(([, names]) => names), ...Object.keys(DISK_FORMS)]
    .flatMap((names) => names.split(' '))
    .map((name) => [name, judge]),
);
