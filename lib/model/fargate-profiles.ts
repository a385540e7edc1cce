import { selectorTakes } from './fargate-matching';
import type { FargateProfile, Workload } from './inventory';
import { equal, isUnknown, knownPrefix, some, type Truth } from './unknown';
import { COMPUTE_TYPE, FARGATE_PROFILE_LABEL, FARGATE_ZONE_LABEL } from './well-known';

/** Which profile takes a workload's pods. */
export interface ProfileChoice {
  /** Whether the pods go to Fargate. */
  readonly onFargate: Truth;
  /** The profile, when it is certain. */
  readonly profile?: FargateProfile;
  /** Every profile that may select the pods, the winner included. */
  readonly candidates: readonly FargateProfile[];
}

export function profileTakes(profile: FargateProfile, { namespace, pod }: Pick<Workload, 'namespace' | 'pod'>): Truth {
  const truth = some(profile.selectors, (selector) => selectorTakes(selector, namespace, pod.labels));
  return truth === 'no' && profile.hasUnknownSelectors ? 'unknown' : truth;
}

/** Whether one name sorts before another. The literal start of an unknown name often settles it. */
export function sortsBefore(left: string, right: string): Truth {
  const [first, second] = [knownPrefix(left), knownPrefix(right)];
  const isOpen = (isUnknown(left) && second.startsWith(first)) || (isUnknown(right) && first.startsWith(second));
  if (isOpen) return 'unknown';
  return first < second ? 'yes' : 'no';
}

/** AWS's rule: the profile that the pod names, if it selects the pod; otherwise the selecting one that sorts first. */
export function chooseProfile(
  profiles: readonly FargateProfile[],
  workload: Pick<Workload, 'namespace' | 'pod'>,
): ProfileChoice {
  const { labels, annotations } = workload.pod;
  if (annotations[COMPUTE_TYPE] === 'ec2') return { onFargate: 'no', candidates: [] };
  const selecting = profiles
    .map((profile) => ({ profile, truth: profileTakes(profile, workload) }))
    .filter(({ truth }) => truth !== 'no');
  const candidates = selecting.map(({ profile }) => profile);

  const named = labels[FARGATE_PROFILE_LABEL];
  const exact = selecting.filter(({ profile }) => profile.name === named);
  const eligible =
    exact.length > 0
      ? exact
      : selecting.filter(({ profile }) => named === undefined || equal(profile.name, named) !== 'no');
  const winner = eligible.find(
    ({ profile, truth }) =>
      truth === 'yes' &&
      eligible.every((other) => other.profile === profile || sortsBefore(profile.name, other.profile.name) === 'yes'),
  );
  return {
    onFargate: some(eligible, ({ truth }) => truth),
    profile: winner?.profile ?? zonalWinner(eligible, labels[FARGATE_ZONE_LABEL], named),
    candidates,
  };
}

/** In a plan our profiles' names are unknown, but a pod with both our labels names the one that selects its zone. */
function zonalWinner(
  eligible: { profile: FargateProfile; truth: Truth }[],
  zone: string | undefined,
  named: string | undefined,
): FargateProfile | undefined {
  if (zone === undefined || !isUnknown(named)) return undefined;
  const zonal = eligible.filter(
    ({ profile, truth }) =>
      truth === 'yes' && profile.selectors.every(({ labels }) => labels[FARGATE_ZONE_LABEL] === zone),
  );
  return zonal.length === 1 ? zonal[0]?.profile : undefined;
}
