import { findingsAsSarif } from '../checks/reports/sarif';
import { findingsAsText } from '../checks/reports/text';
import { isAtLeast, runChecks } from '../checks/run';
import { counted } from '../model/wording';
import { load } from './load';
import { paintFor, printJson, type Terminal } from './terminal';
import { packageVersion } from './version';

export interface CheckOptions {
  readonly nodes?: string;
  readonly format: 'text' | 'json' | 'sarif';
  readonly failOn: 'error' | 'warning';
}

/** Runs `cdktf-placement check`, and gives the exit status. */
export async function check(paths: string[], options: CheckOptions, terminal: Terminal): Promise<number> {
  const { inventories, nodeList } = await load(paths, options.nodes);
  const all = runChecks(inventories, nodeList);
  const findings = all.filter(({ suppressedBecause }) => suppressedBecause === undefined);

  if (options.format === 'sarif') {
    printJson(terminal, findingsAsSarif(all, packageVersion()));
  } else if (options.format === 'json') {
    printJson(terminal, {
      findings,
      suppressed: all.filter(({ suppressedBecause }) => suppressedBecause !== undefined),
    });
  } else {
    const total = (kind: 'workloads' | 'profiles'): number =>
      new Set(inventories.flatMap<object>((inventory) => inventory[kind])).size;
    const profiles = total('profiles') > 0 ? ` and ${counted(total('profiles'), 'Fargate profile')}` : '';
    terminal.stdout.write(findingsAsText(all, counted(total('workloads'), 'workload') + profiles, paintFor(terminal)));
  }
  return Number(findings.some(({ severity }) => isAtLeast(severity, options.failOn)));
}
