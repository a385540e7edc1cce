import fc from 'fast-check';
import { containers } from './containers';
import { deployment } from './objects';

/** One of each object that is read, with most placement fields set. */
export function richManifests(): object[] {
  const labelSelector = {
    matchLabels: { app: 'api' },
    matchExpressions: [{ key: 'app', operator: 'In', values: ['api'] }],
  };
  const term = { topologyKey: 'kubernetes.io/hostname', labelSelector, namespaces: ['default'] };
  const preference = { matchExpressions: [{ key: 'kubernetes.io/os', operator: 'In', values: ['linux'] }] };
  const pod = {
    containers: containers('a', {
      ports: [{ containerPort: 80, hostPort: 80 }],
      startupProbe: { failureThreshold: 9 },
      readinessProbe: {},
    }),
    nodeSelector: { 'kubernetes.io/arch': 'amd64' },
    tolerations: [{ key: 'a', operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 5 }],
    volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }],
    topologySpreadConstraints: [
      {
        topologyKey: 'topology.kubernetes.io/zone',
        maxSkew: 1,
        minDomains: 2,
        whenUnsatisfiable: 'DoNotSchedule',
        labelSelector,
      },
    ],
    affinity: {
      nodeAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [preference] },
        preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, preference }],
      },
      podAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, podAffinityTerm: term }] },
      podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] },
    },
  };
  const claim = { metadata: { name: 'data' }, spec: { accessModes: ['ReadWriteOnce'], storageClassName: 'disk' } };
  const named = (apiVersion: string, kind: string, spec: object) => ({
    apiVersion,
    kind,
    metadata: { name: 'api' },
    spec,
  });
  const objects = [
    deployment('api', {
      replicas: 3,
      pod,
      spec: { strategy: { rollingUpdate: { maxSurge: '25%', maxUnavailable: 0 } } },
    }),
    deployment('db', { kind: 'StatefulSet', replicas: 3, spec: { serviceName: 'api', volumeClaimTemplates: [claim] } }),
    deployment('agent', { kind: 'DaemonSet' }),
    deployment('job', { kind: 'CronJob' }),
    named('policy/v1', 'PodDisruptionBudget', { minAvailable: '50%', selector: labelSelector }),
    named('autoscaling/v2', 'HorizontalPodAutoscaler', {
      minReplicas: 2,
      maxReplicas: 4,
      scaleTargetRef: { kind: 'Deployment', name: 'api' },
    }),
    named('v1', 'Service', { clusterIP: 'None', selector: { app: 'db' } }),
    { apiVersion: 'v1', kind: 'PersistentVolumeClaim', ...claim },
    {
      apiVersion: 'storage.k8s.io/v1',
      kind: 'StorageClass',
      metadata: { name: 'disk' },
      provisioner: 'ebs.csi.aws.com',
    },
  ];
  return JSON.parse(JSON.stringify(objects));
}

/** The value with up to six of its parts, at any depth, replaced by junk. */
export function mangled(value: object, junk: fc.Arbitrary<unknown>): fc.Arbitrary<unknown> {
  const places = (parent: any): [any, string][] =>
    typeof parent === 'object' && parent !== null
      ? Object.keys(parent).flatMap((key) => [[parent, key], ...places(parent[key])] as [any, string][])
      : [];
  return fc
    .array(fc.tuple(fc.nat(places(JSON.parse(JSON.stringify(value))).length - 1), junk), { minLength: 1, maxLength: 6 })
    .map((edits) => {
      const copy = JSON.parse(JSON.stringify(value));
      const all = places(copy);
      for (const [index, replacement] of edits) all[index]![0][all[index]![1]] = replacement;
      return copy;
    });
}
