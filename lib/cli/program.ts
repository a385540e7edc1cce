import { Command, CommanderError, Option } from 'commander';
import { printable } from '../model/wording';
import { InputError } from '../readers/input-error';
import { check, type CheckOptions } from './check';
import type { Terminal } from './terminal';
import { packageVersion } from './version';

const PATHS =
  'cdktf.out, .tf files or folders, "terraform show -json" output, or Kubernetes YAML; - for standard input';
const NODES = 'the output of "kubectl get nodes -o json", or of "nodes,pods -A"';

/** Runs the command line, and gives the exit status: 0 when all is well, 1 for faults, 2 for bad input. */
export async function main(args: readonly string[], terminal: Terminal): Promise<number> {
  let status = 0;
  const program = new Command('cdktf-placement')
    .description('Explains where Kubernetes pods will go, before terraform apply.')
    .version(packageVersion())
    .exitOverride()
    .showHelpAfterError('Add --help for the options.')
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(text),
    });

  program
    .command('check')
    .description('find placement mistakes')
    .argument('<path...>', PATHS)
    .option('--nodes <file>', NODES)
    .addOption(new Option('--format <format>', 'the report').choices(['text', 'json', 'sarif']).default('text'))
    .addOption(
      new Option('--fail-on <severity>', 'the least that gives status 1')
        .choices(['error', 'warning'])
        .default('error'),
    )
    .action(async (paths: string[], options: CheckOptions) => {
      status = await check(paths, options, terminal);
    });

  try {
    await program.parseAsync(args, { from: 'user' });
    return status;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    const cause =
      error instanceof InputError
        ? error.message
        : `failed on this input, which is a bug in cdktf-placement: ${String(error)}`;
    terminal.stderr.write(`cdktf-placement: ${printable(cause)}\n`);
    return 2;
  }
}
