/** A number of pods, or a percentage of the replicas, as rollouts and disruption budgets take it. */
export interface PodCount {
  readonly amount: number;
  readonly percent: boolean;
}

export function parsePodCount(value: number | string): PodCount | undefined {
  const match = /^(\d+)(%?)$/.exec(String(value));
  return match ? { amount: Number(match[1]), percent: match[2] === '%' } : undefined;
}

/** Budgets and `maxSurge` round a percentage up; a rollout's `maxUnavailable` rounds it down. */
export function podsOf(count: PodCount, replicas: number, rounding: 'up' | 'down'): number {
  if (!count.percent) return count.amount;
  return (rounding === 'up' ? Math.ceil : Math.floor)((count.amount * replicas) / 100);
}
