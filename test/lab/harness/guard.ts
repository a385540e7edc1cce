import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';

/**
 * Runs `cleanup` in a shell once this process is gone, unless the returned function was called first.
 *
 * Jest hides signals from test code and kills its workers, so no handler of ours would run on Ctrl-C. The shell waits
 * on a pipe instead, which the kernel closes however this process ends.
 */
function guard(cleanup: string, target: string): () => void {
  const shell = spawn('/bin/sh', ['-c', `read -r _ || { ${cleanup}; }`, 'lab-guard', target], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  shell.unref();
  (shell.stdin as Socket).unref();
  // A guard that is already gone needs no dismissal.
  shell.stdin.on('error', () => undefined);
  return () => void shell.stdin.end('\n');
}

export const guardProcessGroup = (pid: number) => guard('kill -s KILL -- "-$1"', String(pid));

/** The pause lets the programs that write to the folder die first. */
export const guardFolder = (folder: string) => guard('sleep 2; rm -rf -- "$1"', folder);
