import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { hasCode } from '../errors';

/** Names one run of a process, since its id is used again after it ends. Undefined when it is not running. */
export function processStamp(pid: number): string | undefined {
  try {
    process.kill(pid, 0);
    return process.platform === 'linux' ? linuxStamp(pid) : startTime(pid);
  } catch (error) {
    // EPERM: the id now belongs to another user's process.
    if (hasCode(error, 'ESRCH', 'EPERM', 'ENOENT')) return undefined;
    throw error;
  }
}

/** What Linux says of a process, with its start in ticks since boot. Undefined for one that is only not yet reaped. */
export function procStat(pid: number): { program: string; parent: number; born: number } | undefined {
  const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
  // The fields follow the program's name, which may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [state, parent, born] = [fields[0], Number(fields[1]), Number(fields[19])];
  const program = stat.slice(stat.indexOf('(') + 1, stat.lastIndexOf(')'));
  return state === 'Z' || state === 'X' ? undefined : { program, parent, born };
}

function linuxStamp(pid: number): string | undefined {
  const stat = procStat(pid);
  return stat && `${readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').trim()}/${stat.born}`;
}

function startTime(pid: number): string | undefined {
  const ticks = `(Get-Process -Id ${pid}).StartTime.ToUniversalTime().Ticks`;
  const powershell = `${process.env.SystemRoot}\\System32\\WindowsPowerShell\\v1.0\\powershell.exe`;
  const { stdout, error } =
    process.platform === 'win32'
      ? spawnSync(powershell, ['-NoProfile', '-Command', ticks], { encoding: 'utf8', windowsHide: true })
      : spawnSync('/bin/ps', ['-o', 'lstart=', '-p', `${pid}`], { encoding: 'utf8', env: { TZ: 'UTC', LC_ALL: 'C' } });
  if (error) throw new Error(`Cannot tell whether process ${pid} is running: ${error.message}`);
  return stdout.trim() || undefined;
}

/** For watching a process. Outside Linux a stamp costs starting a program, so only the first look compares it. */
export function isStillRunning({ pid, stamp }: { pid: number; stamp: string }, wasSeen: boolean): boolean {
  if (!wasSeen || process.platform === 'linux') return processStamp(pid) === stamp;
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
