import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, posix } from 'node:path';
import type { Machine } from '../core/machine';
import { hubPaths } from '../core/paths';
import { KEPT_NODE_OPTIONS } from '../core/processes/usersEnvironment';
import { OWNER_MARK } from '../core/product';
import type { RuntimeRecord } from '../core/runtime';
import { socketPath } from '../hookServer/socket/endpoint';
import { MAX_BODY_BYTES } from '../hookServer/socket/wire';
import { FORWARDED_VARIABLES, HANDED_OVER, PATIENCE_SECONDS } from './hookHeader';

const HEADER = `# ${OWNER_MARK}: generated, so edits are lost.`;
const NO_NODE = 'No Node.js found. Install Node.js 20.10 or later, or open the editor again.';
/** The pipe's exit code when the Node client failed too, so that there is nothing left to try. */
const GAVE_UP = 75;
const SYSTEM_PERL = '/usr/bin/perl';

/** The files of the `bin` folder on Linux and macOS, by name. */
export function posixLaunchers(machine: Machine, runtime: RuntimeRecord): Record<string, string> {
  const paths = hubPaths(machine);
  const runNode = posix.join(paths.bin, 'run-node');
  const script = (name: string): string => posix.join(paths.runtime, runtime.build, name);
  const runClient = `exec ${quote(runNode)} ${quote(script('hook.mjs'))} "$@"`;
  const perl = findPerl(machine);

  return {
    'run-node': shellScript([
      `export HARNESS_HUB_HOME=${quote(paths.root)}`,
      `[ -n "$NODE_OPTIONS" ] && export ${KEPT_NODE_OPTIONS}="$NODE_OPTIONS"`,
      'unset NODE_OPTIONS',
      runtime.node && `[ -x ${quote(runtime.node)} ] && exec ${quote(runtime.node)} "$@"`,
      runtime.editor && `[ -x ${quote(runtime.editor)} ] && ELECTRON_RUN_AS_NODE=1 exec ${quote(runtime.editor)} "$@"`,
      'command -v node >/dev/null && exec node "$@"',
      `echo ${quote(NO_NODE)} >&2`,
      `while IFS= read -r line; do last=$line; done 2>/dev/null <${quote(paths.log)}`,
      `[ "$last" = ${quote(NO_NODE)} ] || echo ${quote(NO_NODE)} >>${quote(paths.log)}`,
      'exit 127',
    ]),
    'pipe.pl': pipe(machine, runtime.version, [runNode, script('hook.mjs')]),
    'harness-hub': shellScript([`exec ${quote(runNode)} ${quote(script('cli.mjs'))} "$@"`]),
    // A plugin that has tried the socket itself hands its request straight to the Node client.
    hook: shellScript([
      `case $1 in ${Object.values(HANDED_OVER).join('|')}) ${runClient} ;; esac`,
      perl && tryPipe(perl, posix.join(paths.bin, 'pipe.pl')),
      runClient,
    ]),
  };
}

/** Perl starts six times faster than Node. The variables would make it warn, load modules or recode the bytes. */
function tryPipe(perl: string, file: string): string {
  const run = `${quote(perl)} -f ${quote(file)} "$PPID" "$@"`;
  // Taking the shell's place saves a process. Any other Perl may be a version manager's stand-in that fails.
  const attempt =
    perl === SYSTEM_PERL
      ? `[ -x ${perl} ] && [ -s ${quote(file)} ] && LC_ALL=C exec ${run}`
      : `LC_ALL=C ${run}\ncase $? in 0) exit 0 ;; ${GAVE_UP}) exit 1 ;; esac`;
  return `unset PERL5OPT PERL_UNICODE PERLIO\n${attempt}`;
}

/** Sends stdin to the hub and prints the answer. It loads no module, since each would cost more than all of it. */
function pipe(machine: Machine, version: string, nodeClient: string[]): string {
  // AF_UNIX and SOCK_STREAM are both 1. The BSD address starts with its own length.
  const address = machine.platform === 'linux' ? "pack('S a108', 1, $path)" : "pack('C C a104', 106, 1, $path)";
  return String.raw`${HEADER}
my ($parent, $harness, $event, @flags) = @ARGV;
my ($path, $body, $next) = (${perlString(socketPath(machine))}, '', '${HANDED_OVER.retry}');
$SIG{PIPE} = 'IGNORE';
$SIG{ALRM} = sub { die "late\n" };
eval {
  alarm ${PATIENCE_SECONDS};
  while (sysread STDIN, my $chunk, 65536) { $body .= $chunk if length $body <= ${MAX_BODY_BYTES} }
};
alarm 0;
$body = substr($body, 0, ${MAX_BODY_BYTES}) if length $body > ${MAX_BODY_BYTES};
my $header = join "\0", sprintf('id=%x-%x-%x', time, $$, rand 2**32), 'version=${version}', "harness=$harness",
  "event=$event", "flags=@flags", "parent=$parent", "cwd=$ENV{PWD}", "sent=$^T",
  map { exists $ENV{$_} ? "env.$_=$ENV{$_}" : () } qw(${FORWARDED_VARIABLES.join(' ')});
my $request = 'HUB1 ' . length($header) . ' ' . length($body) . "\n$header$body";
eval {
  alarm ${PATIENCE_SECONDS};
  -O $path and socket(HUB, 1, 1, 0) and connect(HUB, ${address}) or die;
  for (my $sent = 0; $sent < length $request;) { $sent += syswrite(HUB, $request, 1 << 20, $sent) || die }
  while (my ($kind, $size) = <HUB> =~ /^(\w+) (\d+)$/) {
    read(HUB, my $text, $size) == $size or die;
    if ($kind eq 'ok') { $| = 1; print $text and exit 0; $next = '${HANDED_OVER.unheard}' }
    $next = '${HANDED_OVER.spool}' if $kind eq 'error';
    $kind eq 'wait' ? alarm $text : die;
  }
};
alarm 0;
$next = '${HANDED_OVER.spool}' if $@ eq "late\n";
close HUB;
open(NODE, '|-', ${nodeClient.map(perlString).join(', ')}, $next) or exit ${GAVE_UP};
print NODE $request;
exit(close(NODE) ? 0 : ${GAVE_UP});
`;
}

function findPerl({ env }: Machine): string | undefined {
  // The system's own comes first, since one on PATH may be a version manager's slow stand-in.
  const folders = (env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return [SYSTEM_PERL, ...folders.map((folder) => posix.join(folder, 'perl'))].find(existsSync);
}

function shellScript(lines: (string | undefined)[]): string {
  return ['#!/bin/sh', HEADER, ...lines.filter(Boolean), ''].join('\n');
}

function quote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

function perlString(text: string): string {
  return `'${text.replace(/['\\]/g, '\\$&')}'`;
}
