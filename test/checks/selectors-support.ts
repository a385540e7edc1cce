import type { PlacementFinding } from '../../lib/checks/finding';
import { deployment, findings } from '../support/manifests';

export const HOST = 'kubernetes.io/hostname';
export const ZONE = 'topology.kubernetes.io/zone';

export const labelled = (app: string) => ({ labelSelector: { matchLabels: { app } } });

/** A required spread of `api` that holds through rollouts and drains. */
export function constraint(changes: object = {}): object {
  return {
    topologyKey: ZONE,
    maxSkew: 1,
    whenUnsatisfiable: 'DoNotSchedule',
    nodeTaintsPolicy: 'Honor',
    matchLabelKeys: ['pod-template-hash'],
    ...labelled('api'),
    ...changes,
  };
}

export const SOFT = { whenUnsatisfiable: 'ScheduleAnyway', matchLabelKeys: undefined, nodeTaintsPolicy: undefined };
export const spread = (...changes: object[]) => ({
  topologySpreadConstraints: (changes.length > 0 ? changes : [{}]).map((each) => constraint(each)),
});

export const term = (changes: object = {}) => ({ topologyKey: HOST, ...labelled('api'), ...changes });
export const required = (...terms: object[]) => ({ requiredDuringSchedulingIgnoredDuringExecution: terms });
export const apart = (changes?: object) => ({ affinity: { podAntiAffinity: required(term(changes)) } });
export const near = (changes?: object) => ({ affinity: { podAffinity: required(term(changes)) } });
export const preferApart = (changes?: object, weight = 100) => ({
  affinity: {
    podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight, podAffinityTerm: term(changes) }] },
  },
});
export const nodeTerms = (...nodeSelectorTerms: object[]) => ({
  nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } },
});
export const within = (key: string, ...values: string[]) => ({ matchExpressions: [{ key, operator: 'In', values }] });

export const rolling = (maxSurge: unknown, maxUnavailable: unknown) => ({
  strategy: { type: 'RollingUpdate', rollingUpdate: { maxSurge, maxUnavailable } },
});
export const IN_PLACE = rolling(0, 1);

export const api = (replicas: unknown, pod?: object, spec?: object, options?: object) =>
  deployment('api', { replicas, pod, spec, ...options });

/** Every finding, as `severity rule`, so that a second finding for one fault fails the test. */
export const verdicts = (manifests: object | object[], nodes?: object[]) => summarize(findings(manifests, nodes));
export const summarize = (found: PlacementFinding[]) => found.map(({ severity, rule }) => `${severity} ${rule}`);

/** Expects exactly one finding, whose message and fix together hold each of the texts. */
export function expectOnly(found: PlacementFinding[], verdict: string, ...texts: string[]): void {
  expect(summarize(found)).toEqual([verdict]);
  for (const text of texts) expect(`${found[0]!.message} ${found[0]!.fix}`).toContain(text);
}
