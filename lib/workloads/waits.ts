import type { IResolvable } from 'cdktf';
import type { PropCheck } from '../terraform/prop-check';
import { countToString, isToken, known } from '../terraform/tokens';
import type { RolloutOptions } from './rollout';

const DEFAULT_DEADLINE_SECONDS = 600;

export interface Waits {
  readonly minReadySeconds: number | undefined;
  readonly progressDeadlineSeconds: number | undefined;
  readonly waitForRollout: boolean | IResolvable | undefined;
  readonly timeouts: { readonly create: string; readonly update: string } | undefined;
}

export function resolveWaits(check: PropCheck, options: RolloutOptions | undefined): Waits {
  const { minReadySeconds, progressDeadlineSeconds, timeoutSeconds, wait } = options ?? {};
  check.integer('rollout.minReadySeconds', minReadySeconds, 0);
  check.integer('rollout.progressDeadlineSeconds', progressDeadlineSeconds, 1);
  check.integer('rollout.timeoutSeconds', timeoutSeconds, 1);
  if (!isToken(wait)) check.flag('rollout.wait', wait, 'whether Terraform waits');
  if (wait === false && timeoutSeconds !== undefined) {
    check.fail('rollout.timeoutSeconds', timeoutSeconds, 'has no effect with wait: false', 'Remove one of the two.');
  }
  const deadline = known(progressDeadlineSeconds ?? DEFAULT_DEADLINE_SECONDS) ?? Infinity;
  if ((known(minReadySeconds) ?? 0) >= deadline) {
    const problem = `reaches the progress deadline of ${deadline} seconds`;
    check.fail('rollout.minReadySeconds', minReadySeconds, problem, 'Raise rollout.progressDeadlineSeconds.');
  }
  const timeout = timeoutSeconds === undefined ? undefined : `${countToString(timeoutSeconds)}s`;
  return {
    minReadySeconds,
    progressDeadlineSeconds,
    waitForRollout: wait,
    timeouts: timeout === undefined ? undefined : { create: timeout, update: timeout },
  };
}
