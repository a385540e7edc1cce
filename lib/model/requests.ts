import type { Amounts, Container, Pod } from './pod';
import { isUnknown, type Maybe, unknown } from './unknown';

function amountOf(amounts: Amounts, resource: string): Maybe<number> | undefined {
  return amounts[resource] ?? Object.keys(amounts).find(isUnknown);
}

/**
 * What a pod reserves of a resource: its running containers together, or the peak while it starts, plus overhead.
 * @param ifMissing what a container with no request counts as; the scheduler's score has stand-ins for those
 */
export function podRequest(pod: Pod, resource: string, ifMissing = 0): Maybe<number> {
  let gap: Maybe<number> | undefined = pod.unknownParts.includes('containers') ? unknown('containers') : undefined;
  const known = (amount: Maybe<number>): number => {
    if (!isUnknown(amount)) return amount;
    gap ??= amount;
    return 0;
  };
  const request = ({ requests }: Container): number => known(amountOf(requests, resource) ?? ifMissing);

  let [sidecars, peak] = [0, 0];
  for (const container of pod.initContainers) {
    peak = Math.max(peak, sidecars + request(container));
    if (container.sidecar) sidecars += request(container);
  }
  const steady = pod.containers.reduce((sum, container) => sum + request(container), sidecars);
  const total = known(pod.requests[resource] ?? Math.max(steady, peak)) + known(pod.overhead[resource] ?? 0);
  return gap ?? total;
}

/** Every resource that the pod names. */
export function requestedResources(pod: Pod): string[] {
  const amounts = [...pod.containers, ...pod.initContainers].map(({ requests }) => requests);
  return [...new Set([...amounts, pod.requests, pod.overhead].flatMap((each) => Object.keys(each)))];
}
