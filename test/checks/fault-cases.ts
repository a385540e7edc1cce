import type { Rule } from '../../lib/checks/rule';
import { findings } from '../support/manifests';

/** A fault, the one finding that it gives, and its mended twin. */
export interface FaultCase {
  readonly faulty: object[];
  readonly mended: object[];
  /** `severity rule-id`. */
  readonly gives: string;
  /** Part of the message or the fix. */
  readonly says: string | RegExp;
  readonly nodes?: object[];
}

export function object(apiVersion: string, kind: string, name: string, fields: object, namespace?: string): object {
  return { apiVersion, kind, metadata: { name, namespace }, ...fields };
}

export const autoscaler = (target: string, minReplicas: unknown, spec: object = {}, name = target): object =>
  object('autoscaling/v2', 'HorizontalPodAutoscaler', name, {
    spec: { scaleTargetRef: { kind: 'Deployment', name: target }, minReplicas, maxReplicas: 5, ...spec },
  });

export const onHost = (app: string, topologyKey = 'kubernetes.io/hostname'): object => ({
  requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey, labelSelector: { matchLabels: { app } } }],
});

/** Ways to test one family of rules, through the real reader and the engine. */
export function casesFor(rules: readonly Rule[]) {
  const own = <T extends { rule: string }>(found: T[]): T[] =>
    found.filter(({ rule }) => rules.some(({ id }) => id === rule));
  const verdicts = (found: { rule: string; severity: string }[]): string[] =>
    own(found).map(({ severity, rule }) => `${severity} ${rule}`);
  return {
    own,
    verdicts,
    fault(name: string, { faulty, mended, gives, says, nodes }: FaultCase): void {
      test(name, () => {
        const found = own(findings(faulty, nodes));
        expect(verdicts(found)).toEqual([gives]);
        expect(`${found[0]?.message} ${found[0]?.fix}`).toMatch(says);
        expect(verdicts(findings(mended, nodes))).toEqual([]);
      });
    },
    gives(name: string, manifests: object[], expected: string[], nodes?: object[]): void {
      test(name, () => expect(verdicts(findings(manifests, nodes))).toEqual(expected));
    },
  };
}
