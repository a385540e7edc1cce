import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { NamespaceV1 } from '@cdktf/provider-kubernetes/lib/namespace-v1';
import { type TerraformStack, Token } from 'cdktf';
import { SpreadDeployment, type SpreadDeploymentProps } from '../../lib';
import { containers } from '../support/containers';
import { annotations, newStack, only, resources, synth, variable, warningIds } from '../support/synth';

const ZONE = 'topology.kubernetes.io/zone';
const HOST = 'kubernetes.io/hostname';
const selector = { 'cdktf-placement/workload': 'api' };
type Props = Partial<SpreadDeploymentProps>;

function build(props: Props | ((stack: TerraformStack) => Props) = {}) {
  const stack = newStack();
  new SpreadDeployment(stack, 'api', {
    containers: containers(),
    ...(typeof props === 'function' ? props(stack) : props),
  });
  const deployment = only(stack, 'kubernetes_deployment_v1');
  return { stack, deployment, spec: deployment.spec, pod: deployment.spec.template.spec };
}

const repelling = (matchLabels: Record<string, string>) => ({
  affinity: {
    podAntiAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: HOST, labelSelector: [{ matchLabels }] }],
    },
  },
});

describe('spread', () => {
  test('by default zones are required and nodes preferred, per revision, and the rollout surges', () => {
    const { stack, spec, pod } = build();
    const shared = {
      max_skew: 1,
      label_selector: [{ match_labels: selector }],
      match_label_keys: ['pod-template-hash'],
      node_taints_policy: 'Honor',
    };
    expect(pod.topology_spread_constraint).toEqual([
      { ...shared, topology_key: ZONE, when_unsatisfiable: 'DoNotSchedule' },
      { ...shared, topology_key: HOST, when_unsatisfiable: 'ScheduleAnyway' },
    ]);
    expect(spec.replicas).toBe('3');
    expect(spec.strategy.rolling_update).toEqual({ max_surge: '25%', max_unavailable: '0' });
    expect(pod.affinity).toBeUndefined();
    expect(warningIds(stack)).toEqual([]);
    expect(synth(stack).resource).toMatchSnapshot();
  });

  test('exclusive nodes repel, replace in place and count all revisions', () => {
    const { stack, spec, pod } = build({ spread: { nodes: 'exclusive' } });
    expect(pod.affinity.pod_anti_affinity.required_during_scheduling_ignored_during_execution).toEqual([
      { topology_key: HOST, label_selector: [{ match_labels: selector }] },
    ]);
    expect(pod.topology_spread_constraint).toHaveLength(1);
    expect(pod.topology_spread_constraint[0].match_label_keys).toBeUndefined();
    expect(spec.strategy.rolling_update).toEqual({ max_surge: '0', max_unavailable: '1' });
    expect(synth(stack).resource).toMatchSnapshot();
  });

  test('strengths, skew, minZones and further keys become constraints', () => {
    const topologies = [{ key: 'rack', strength: 'required' as const, maxSkew: 3 }, { key: 'capacity' }];
    const { pod } = build({ spread: { nodes: 'required', maxSkew: 2, minZones: 3, topologies } });
    expect(
      pod.topology_spread_constraint.map((c: any) => [c.topology_key, c.when_unsatisfiable, c.max_skew, c.min_domains]),
    ).toEqual([
      [ZONE, 'DoNotSchedule', 2, 3],
      [HOST, 'DoNotSchedule', 2, undefined],
      ['rack', 'DoNotSchedule', 3, undefined],
      ['capacity', 'ScheduleAnyway', 2, undefined],
    ]);
  });

  test('off writes no rule', () => {
    expect(Object.keys(build({ spread: { zones: 'off', nodes: 'off' } }).pod)).toEqual(['container']);
  });
});

describe('rollout', () => {
  test.each<[string, Props]>([
    ['no surge', { rollout: { maxSurge: 0 } }],
    ['a host port', { containers: containers('app:1', { port: [{ containerPort: 80, hostPort: 80 }] }) }],
    [
      'the host network',
      { containers: containers('app:1', { port: [{ containerPort: 80 }] }), podSpec: { hostNetwork: true } },
    ],
    ['own anti-affinity in podSpec', { podLabels: { component: 'iam' }, podSpec: repelling({ component: 'iam' }) }],
  ])('%s makes it replace in place', (_name, props) => {
    const { spec, pod } = build(props);
    expect(spec.strategy.rolling_update).toEqual({ max_surge: '0', max_unavailable: '1' });
    expect(pod.topology_spread_constraint.flatMap((c: any) => c.match_label_keys ?? [])).toEqual([]);
  });

  test('recreate has no rolling_update block, which the API would refuse', () => {
    expect(build({ rollout: { recreate: true } }).spec.strategy).toEqual({ type: 'Recreate' });
  });

  test('oldPodsRepel frees a node first, relaxes the spread, and says so', () => {
    const { stack, spec, pod } = build({ spread: { minZones: 3 }, rollout: { oldPodsRepel: true } });
    expect(spec.strategy.rolling_update.max_unavailable).toBe('1');
    expect(pod.topology_spread_constraint[0].when_unsatisfiable).toBe('ScheduleAnyway');
    expect(pod.topology_spread_constraint[0].min_domains).toBeUndefined();
    expect(warningIds(stack)).toEqual(['spread-relaxed']);
  });

  test('waits reach the Deployment and Terraform', () => {
    const { deployment } = build({ rollout: { minReadySeconds: 5, progressDeadlineSeconds: 90, timeoutSeconds: 120 } });
    expect(deployment).toMatchObject({
      spec: { min_ready_seconds: 5, progress_deadline_seconds: 90 },
      timeouts: { create: '120s', update: '120s' },
    });
  });
});

describe('labels', () => {
  test("users' labels reach objects and pods, and no selector", () => {
    const labels = { team: 'a', 'app.kubernetes.io/name': 'other' };
    const { stack, deployment, spec } = build({ labels, podLabels: { v: '2' }, service: { ports: [{ port: 80 }] } });
    expect(deployment.metadata.labels).toEqual({ ...labels, ...selector });
    expect(spec.template.metadata.labels).toEqual({ ...labels, v: '2', ...selector });
    expect(spec.selector.match_labels).toEqual(selector);
    expect(only(stack, 'kubernetes_service_v1').spec.selector).toEqual(selector);
    expect(only(stack, 'kubernetes_pod_disruption_budget_v1').spec.selector.match_labels).toEqual(selector);
  });

  test('an adopted workload keeps its selector everywhere and is imported', () => {
    const { stack, spec, pod } = build({ namespace: 'auth', selectorLabels: { app: 'iam' }, importExisting: true });
    expect(spec.selector.match_labels).toEqual({ app: 'iam' });
    expect(pod.topology_spread_constraint[0].label_selector).toEqual([{ match_labels: { app: 'iam' } }]);
    expect(synth(stack).import).toEqual([{ id: 'auth/api', to: expect.stringMatching(/^kubernetes_deployment_v1\./) }]);
  });
});

describe('merging with podSpec', () => {
  test('required node affinity goes into each alternative', () => {
    const pool = (name: string) => ({ matchExpressions: [{ key: 'pool', operator: 'In', values: [name] }] });
    const { pod } = build({
      nodeAffinity: { required: [{ key: 'ssd' }], preferred: [{ requirements: [{ key: 'arch', values: ['arm64'] }] }] },
      podSpec: {
        affinity: {
          nodeAffinity: {
            requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerm: [pool('a'), pool('b')] },
          },
        },
      },
    });
    const affinity = pod.affinity.node_affinity;
    expect(affinity.required_during_scheduling_ignored_during_execution.node_selector_term).toEqual(
      ['a', 'b'].map((name) => ({
        match_expressions: [{ key: 'ssd', operator: 'Exists' }, ...pool(name).matchExpressions],
      })),
    );
    expect(affinity.preferred_during_scheduling_ignored_during_execution).toEqual([
      { weight: 100, preference: { match_expressions: [{ key: 'arch', operator: 'In', values: ['arm64'] }] } },
    ]);
  });

  test('tolerations, constraints and other fields are all kept', () => {
    const { pod } = build({
      tolerations: [{ key: 'a', operator: 'Exists' }],
      podSpec: {
        serviceAccountName: 'api',
        toleration: [{ key: 'b', value: 'c' }],
        topologySpreadConstraint: [{ topologyKey: 'rack', labelSelector: [{ matchLabels: selector }] }],
      },
    });
    expect(pod.toleration.map((t: any) => t.key)).toEqual(['a', 'b']);
    expect(pod.topology_spread_constraint.map((c: any) => c.topology_key)).toEqual([ZONE, HOST, 'rack']);
    expect(pod.service_account_name).toBe('api');
  });
});

describe('the objects around the Deployment', () => {
  test('the budget lets one pod go by default, takes a limit, and can be off', () => {
    const budgets = (props: Props) =>
      resources(build(props).stack, 'kubernetes_pod_disruption_budget_v1').map((b) => b.spec);
    expect(budgets({ replicas: 1 })).toMatchObject([{ max_unavailable: '1' }]);
    expect(budgets({ disruptionBudget: { minAvailable: '50%' } })).toEqual([
      { min_available: '50%', selector: { match_labels: selector } },
    ]);
    expect(budgets({ disruptionBudget: { enabled: false } })).toEqual([]);
  });

  test('an autoscaler owns the count, and its scaling rules are complete', () => {
    const { stack, spec } = build({
      autoscaling: { minReplicas: 3, maxReplicas: 9, scaleDown: { selectPolicy: 'Min' } },
      service: { ports: [{ port: 80 }] },
    });
    expect(spec.replicas).toBeUndefined();
    expect(only(stack, 'kubernetes_horizontal_pod_autoscaler_v2').spec).toMatchObject({
      scale_target_ref: { api_version: 'apps/v1', kind: 'Deployment', name: 'api' },
      metric: [{ resource: { name: 'cpu', target: { average_utilization: 70 } } }],
      behavior: {
        scale_down: [{ select_policy: 'Min', stabilization_window_seconds: 300 }],
        scale_up: [{ select_policy: 'Max' }],
      },
    });
    expect(synth(stack).resource).toMatchSnapshot();
  });

  test('a Service serves each container port by default', () => {
    const port = [
      { name: 'http', containerPort: 8080 },
      { containerPort: 53, protocol: 'UDP' },
    ];
    const { stack } = build({ containers: containers('app:1', { port }), service: {} });
    expect(only(stack, 'kubernetes_service_v1').spec.port).toEqual([
      { name: 'http', port: 8080, target_port: '8080' },
      { name: 'udp-53', port: 53, target_port: '53', protocol: 'UDP' },
    ]);
  });

  test('provider and dependsOn reach every child', () => {
    const { stack } = build((stack) => ({
      provider: new KubernetesProvider(stack, 'other', { alias: 'other' }),
      dependsOn: [new NamespaceV1(stack, 'ns', { metadata: { name: 'ns' } })],
      autoscaling: { minReplicas: 2, maxReplicas: 4 },
      service: { ports: [{ port: 80 }] },
    }));
    for (const type of ['deployment_v1', 'pod_disruption_budget_v1', 'horizontal_pod_autoscaler_v2', 'service_v1']) {
      expect(only(stack, `kubernetes_${type}`)).toMatchObject({
        provider: 'kubernetes.other',
        depends_on: expect.arrayContaining(['kubernetes_namespace_v1.ns']),
      });
    }
  });
});

describe('warnings', () => {
  test('one replica with a pasted rule that misses its pods draws both warnings', () => {
    const { stack } = build({ replicas: 1, podSpec: repelling({ component: 'iam' }) });
    expect(warningIds(stack)).toEqual(['single-replica', 'selector-matches-nothing']);
    expect(annotations(stack, 'warn')[0]).toContain('containers always share a pod');
  });

  test('one replica that is not asked to spread draws none', () => {
    expect(warningIds(build({ replicas: 1, spread: { zones: 'off', nodes: 'off' } }).stack)).toEqual([]);
  });

  test('missing requests are named, and a limit counts as a request', () => {
    const { stack } = build({ containers: [{ name: 'a', image: 'a', resources: { limits: { memory: '1Gi' } } }] });
    expect(annotations(stack, 'warn')).toEqual([
      expect.stringMatching(/^\[missing-requests\] Container "a" requests no cpu,/),
    ]);
  });
});

describe('tokens and text', () => {
  test('tokens pass validation and resolve', () => {
    const { stack, spec, pod } = build((stack) => ({
      name: variable(stack, 'name').stringValue,
      replicas: variable(stack, 'count', 'number').numberValue,
      labels: Token.asStringMap(variable(stack, 'labels', 'map(string)').value),
      spread: { maxSkew: variable(stack, 'skew', 'number').numberValue },
      nodeAffinity: { required: [{ key: ZONE, values: variable(stack, 'zones', 'list(string)').listValue }] },
    }));
    expect(spec.replicas).toBe('${var.count}');
    expect(spec.selector.match_labels).toEqual({ 'cdktf-placement/workload': '${var.name}' });
    expect(spec.template.metadata.labels).toBe(
      '${merge([{"app.kubernetes.io/name" = var.name}, var.labels, {"cdktf-placement/workload" = var.name}]...)}',
    );
    expect(pod.topology_spread_constraint[0].max_skew).toBe('${var.skew}');
    expect(warningIds(stack)).toEqual([]);
  });

  test('template syntax in text is escaped', () => {
    const { pod } = build({ containers: containers('app:1', { args: ['${HOME}', '%{if}'] }) });
    expect(pod.container[0].args).toEqual(['$${HOME}', '%%{if}']);
  });
});

test('logical ids are stable, because a changed one replaces the object', () => {
  const { stack } = build({ autoscaling: { minReplicas: 2, maxReplicas: 4 }, service: { ports: [{ port: 80 }] } });
  expect(Object.values(synth(stack).resource).flatMap((byId: any) => Object.keys(byId))).toMatchInlineSnapshot(`
   [
     "api_deployment_3C116365",
     "api_autoscaler_9C182535",
     "api_budget_12D65066",
     "api_service_298EA376",
   ]
  `);
});
