import { join } from 'node:path';
import type { Program } from './install';
import { Process, type ProcessOptions } from './processes';
import { programFolder, sandboxEnv } from './sandbox';

/** `env` is added to the sandbox's environment. */
export type RunOptions = Partial<ProcessOptions>;

// Jest loads this module afresh for each test file, so these belong to one file.
const commands = new Set<Process>();
let kubeconfig: string | undefined;

export function setKubeconfig(file: string | undefined): void {
  kubeconfig = file;
}

/** Starts a pinned program and leaves it running. The caller stops it. */
export function start(program: Program, args: string[], options: RunOptions = {}): Process {
  const env = { ...sandboxEnv(), KUBECONFIG: kubeconfig, ...options.env };
  if (program === 'kubectl' && !env.KUBECONFIG) {
    throw new Error('kubectl needs useLab() in the test file; without a kubeconfig it would try a default address.');
  }
  return new Process(join(programFolder(), program), args, { ...options, env });
}

/** Runs a pinned program to its end. Resolves to its standard output, or rejects with all that it printed. */
export async function run(program: Program, args: string[], options: RunOptions = {}): Promise<string> {
  return (await runAccepting([0], program, args, options)).stdout;
}

/** Like `run`, for a program that answers with its exit code. */
export async function runAccepting(codes: number[], program: Program, args: string[], options: RunOptions = {}) {
  const command = start(program, args, options);
  commands.add(command);
  const code = await command.exited;
  commands.delete(command);
  if (code === null || !codes.includes(code)) {
    const outcome = code === null ? 'did not finish' : `exited with ${code}`;
    throw new Error(`${program} ${args.join(' ')} ${outcome}:\n${command.output}`);
  }
  return { code, stdout: command.stdout };
}

/** A test that timed out leaves its command running, and that must not reach into the next test. */
export async function stopCommands(): Promise<void> {
  await Promise.all([...commands].map((command) => command.stop()));
}
