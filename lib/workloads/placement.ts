import type { IResolvable } from 'cdktf';
import { HOSTNAME_LABEL } from '../model/well-known';
import type { PropCheck } from '../terraform/prop-check';
import { checkPodSpecClashes, checkRoomToSpread } from './clashes';
import { mainContainers, portsOf } from './containers';
import type { Identity } from './identity';
import { resolveNodeRules } from './node-affinity';
import type { SpreadWorkloadProps } from './placement-props';
import { type PodSpecRule, readPodSpecRules, warnOfInertRules } from './pod-spec-rules';
import type { PodAffinity, PodSpec } from './pod-types';
import { type Replicas, warnOfOneReplica } from './replicas';
import { resolveSpread, spreadConstraints, type SpreadCounting, type SpreadRule } from './spread';
import { resolveTolerations } from './tolerations';

/** A workload's placement rules, validated and merged. */
export interface Placement {
  /** The prop that keeps a new pod from running beside an old one, if any does. */
  readonly exclusiveBecause: string | undefined;
  readonly hasRequiredSpread: boolean;
  /** The placement fields of the pod spec. */
  podFields(counting: SpreadCounting): PodSpec;
  warn(): void;
}

export function resolvePlacement(
  check: PropCheck,
  props: SpreadWorkloadProps,
  identity: Identity,
  replicas: Replicas,
): Placement {
  const { podSpec } = props;
  if (podSpec?.nodeName !== undefined) {
    const fix = `Use nodeAffinity on ${HOSTNAME_LABEL} instead.`;
    check.fail('podSpec.nodeName', podSpec.nodeName, 'bypasses the scheduler and every placement rule', fix);
  }
  const spread = resolveSpread(check, props.spread);
  const podSpecRules = readPodSpecRules(check, podSpec, identity);
  const nodeRules = resolveNodeRules(check, props.nodeAffinity, podSpec);
  const toleration = resolveTolerations(check, props.tolerations, podSpec?.toleration);
  checkPodSpecClashes(check, spread, podSpecRules);
  checkRoomToSpread(check, spread, nodeRules.alternatives, replicas);

  const ownPods = [{ matchLabels: identity.selectorLabels }];
  const apart = spread.flatMap(({ key, strength }) =>
    strength === 'exclusive' ? [{ topologyKey: key, labelSelector: ownPods }] : [],
  );
  const affinity = {
    nodeAffinity: nodeRules.affinity,
    podAffinity: mergeTerms(check, 'podAffinity', { required: [], preferred: [] }, podSpec),
    podAntiAffinity: mergeTerms(check, 'podAntiAffinity', { required: apart, preferred: [] }, podSpec),
  };

  return {
    exclusiveBecause: exclusiveBecause(props, spread, podSpecRules),
    hasRequiredSpread: spread.some(({ strength }) => strength === 'required'),
    podFields: (counting) => ({
      // An empty block reads back as none, and so would show in every plan.
      affinity: Object.values(affinity).some(Boolean) ? affinity : undefined,
      toleration,
      topologySpreadConstraint: append(
        check,
        'podSpec.topologySpreadConstraint',
        spreadConstraints(spread, identity.selectorLabels, counting),
        podSpec?.topologySpreadConstraint,
      ),
    }),
    warn() {
      if (replicas.max === 1 && (spread.length > 0 || podSpecRules.some(keepsReplicasApart))) {
        warnOfOneReplica(check, "Raise replicas to 2 or more, or set spread to { zones: 'off', nodes: 'off' }.");
      }
      warnOfInertRules(check, podSpecRules, identity);
    },
  };
}

function keepsReplicasApart({ kind, selectsOwnPods }: PodSpecRule): boolean {
  return kind !== 'podAffinity' && selectsOwnPods === 'yes';
}

function exclusiveBecause(
  props: SpreadWorkloadProps,
  spread: SpreadRule[],
  podSpecRules: PodSpecRule[],
): string | undefined {
  if (spread.some(({ strength }) => strength === 'exclusive')) return "spread.nodes: 'exclusive'";
  // A selector that may match counts: replacing in place always finishes, and surging might not.
  const repels = podSpecRules.find(
    (rule) => rule.kind === 'podAntiAffinity' && rule.required && rule.selectsOwnPods !== 'no',
  );
  const hostPort = portsOf(mainContainers(props)).find(
    ({ port }) => port.hostPort || props.podSpec?.hostNetwork === true,
  );
  return repels?.prop ?? (hostPort && `the host port in ${hostPort.prop}`);
}

type Items<T> = Extract<T, unknown[]>;

interface Terms {
  readonly required: Items<PodAffinity['requiredDuringSchedulingIgnoredDuringExecution']>;
  readonly preferred: Items<PodAffinity['preferredDuringSchedulingIgnoredDuringExecution']>;
}

function mergeTerms(
  check: PropCheck,
  kind: 'podAffinity' | 'podAntiAffinity',
  ours: Terms,
  podSpec: PodSpec | undefined,
): PodAffinity | undefined {
  const theirs = podSpec?.affinity?.[kind];
  const prop = (strength: string): string =>
    `podSpec.affinity.${kind}.${strength}DuringSchedulingIgnoredDuringExecution`;
  const required = append(
    check,
    prop('required'),
    ours.required,
    theirs?.requiredDuringSchedulingIgnoredDuringExecution,
  );
  const preferred = append(
    check,
    prop('preferred'),
    ours.preferred,
    theirs?.preferredDuringSchedulingIgnoredDuringExecution,
  );
  return (
    (required ?? preferred) && {
      requiredDuringSchedulingIgnoredDuringExecution: required,
      preferredDuringSchedulingIgnoredDuringExecution: preferred,
    }
  );
}

function append<T>(
  check: PropCheck,
  prop: string,
  ours: T[],
  theirs: T[] | IResolvable | undefined,
): T[] | IResolvable | undefined {
  const merged = ours.length === 0 ? theirs : [...ours, ...check.list(prop, theirs)];
  return Array.isArray(merged) && merged.length === 0 ? undefined : merged;
}
