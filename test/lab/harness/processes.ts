import { spawn } from 'node:child_process';
import { basename } from 'node:path';
import { guardProcessGroup } from './guard';
import { waitFor } from './wait';

export interface ProcessOptions {
  env: NodeJS.ProcessEnv;
  cwd?: string;
  input?: string;
}

/** A child process in a group of its own, so that stopping it also stops what it started. */
export class Process {
  readonly name: string;
  readonly pid: number | undefined;
  /** The exit code, or null after a signal or a failure to start. */
  readonly exited: Promise<number | null>;
  running = true;
  stdout = '';
  /** Both streams, interleaved. */
  output = '';

  constructor(file: string, args: string[], { env, cwd, input }: ProcessOptions) {
    const child = spawn(file, args, { env, cwd, detached: true });
    this.name = basename(file);
    this.pid = child.pid;
    const dismissGuard = child.pid === undefined ? undefined : guardProcessGroup(child.pid);

    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      this.stdout += text;
      this.output += text;
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => (this.output += text));
    // A program may exit without reading its input; its exit code tells the story.
    child.stdin.on('error', () => undefined).end(input);
    child.on('error', (error) => (this.output += error.message));
    child.on('exit', () => {
      this.killGroup();
      this.running = false;
      dismissGuard?.();
    });
    this.exited = new Promise((resolve) =>
      child.on('close', (code) => {
        this.running = false;
        resolve(child.pid === undefined ? null : code);
      }),
    );
  }

  /** Kills at once: the lab keeps nothing that a graceful shutdown would save. */
  async stop(): Promise<void> {
    this.killGroup();
    await this.exited;
  }

  assertRunning(): void {
    if (!this.running) throw new Error(`${this.name} is not running. Its last output:\n${this.output.slice(-4000)}`);
  }

  /** Waits for a server to answer. A check that throws means "not yet"; a server that exits fails at once. */
  async ready(check: () => Promise<unknown>): Promise<void> {
    await waitFor(
      `${this.name} to be ready`,
      () => {
        this.assertRunning();
        return check().then(
          () => true,
          () => false,
        );
      },
      { intervalMs: 100 },
    );
  }

  private killGroup(): void {
    if (!this.running || this.pid === undefined) return;
    try {
      process.kill(-this.pid, 'SIGKILL');
    } catch (error) {
      // The group is empty already. macOS says EPERM when only zombies are left.
      if (!['ESRCH', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    }
  }
}
