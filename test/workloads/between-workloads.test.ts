import { Token } from 'cdktf';
import { PodBudgets, SpreadDeployment, SpreadGroup } from '../../lib';
import { containers } from '../support/containers';
import { newStack, resources, synth, variable, warningIds } from '../support/synth';

const HOST = 'kubernetes.io/hostname';
const REQUIRED = 'required_during_scheduling_ignored_during_execution';
const PREFERRED = 'preferred_during_scheduling_ignored_during_execution';

function setUp() {
  const stack = newStack();
  const add = (id: string, props: object = {}) =>
    new SpreadDeployment(stack, id, { containers: containers(), ...props });
  const named = (type: string, name: string) => resources(stack, type).find(({ metadata }) => metadata.name === name);
  const deployment = (name: string) => named('kubernetes_deployment_v1', name);
  return { stack, add, named, deployment, pod: (name: string) => deployment(name).spec.template.spec };
}

test("a group's members repel its label in every namespace, and keep their selectors", () => {
  const { stack, add, deployment, pod } = setUp();
  add('mail', { replicas: 1, group: new SpreadGroup(stack, 'apps') });
  expect(pod('mail').affinity.pod_anti_affinity[PREFERRED]).toMatchObject([
    {
      pod_affinity_term: {
        topology_key: HOST,
        label_selector: [{ match_labels: { 'cdktf-placement/group': 'apps' } }],
        namespace_selector: [{}],
      },
    },
  ]);
  expect(deployment('mail').spec.template.metadata.labels['cdktf-placement/group']).toBe('apps');
  expect(deployment('mail').spec.selector.match_labels).toEqual({ 'cdktf-placement/workload': 'mail' });
  expect(warningIds(stack)).toEqual([]);
  expect(deployment('mail')).toMatchSnapshot();
});

test('an exclusive group makes its members replace in place', () => {
  const { stack, add, deployment, pod } = setUp();
  add('mail', { group: new SpreadGroup(stack, 'apps', { nodes: 'exclusive' }) });
  expect(pod('mail').affinity.pod_anti_affinity[REQUIRED]).toHaveLength(1);
  expect(deployment('mail').spec.strategy.rolling_update.max_surge).toBe('0');
});

test("separateFrom takes a construct or anybody's labels, by node or zone", () => {
  const { add, pod } = setUp();
  const api = add('api', { namespace: 'shop' });
  add('batch', {
    separateFrom: [{ workload: api }, { labels: { app: 'db' }, by: 'zone', strength: 'preferred', weight: 5 }],
  });
  const rules = pod('batch').affinity.pod_anti_affinity;
  expect(rules[REQUIRED]).toEqual([
    { topology_key: HOST, namespaces: ['shop'], label_selector: [{ match_labels: api.selectorLabels }] },
  ]);
  expect(rules[PREFERRED]).toMatchObject([
    { weight: 5, pod_affinity_term: { topology_key: 'topology.kubernetes.io/zone', namespaces: ['default'] } },
  ]);
});

test('leaving a zone to another workload makes the default zone spread a preference', () => {
  const { add, pod } = setUp();
  add('batch', { separateFrom: [{ labels: { app: 'db' }, by: 'zone' }] });
  expect(pod('batch').topology_spread_constraint[0].when_unsatisfiable).toBe('ScheduleAnyway');
});

test('colocation binds every member to the whole set, the earlier ones too', () => {
  const { stack, add, pod } = setUp();
  const writer = add('writer', { replicas: 1 });
  const reader = add('reader', { replicas: 1, colocateWith: [{ workload: writer }] });
  add('backup', { replicas: 1, colocateWith: [{ workload: reader }] });
  for (const name of ['writer', 'reader', 'backup']) {
    const [term, ...others] = pod(name).affinity.pod_affinity[REQUIRED];
    expect([term.label_selector[0].match_expressions[0].values, others]).toEqual([['backup', 'reader', 'writer'], []]);
  }
  expect(pod('reader').topology_spread_constraint).toBeUndefined();
  expect(warningIds(stack)).toEqual([]);
  expect(pod('writer')).toMatchSnapshot();
});

test('colocated replicas may all be evicted at once', () => {
  const { add, named } = setUp();
  add('files', { colocateReplicas: true });
  expect(named('kubernetes_pod_disruption_budget_v1', 'files').spec.max_unavailable).toBe('100%');
});

test.each<[(others: any) => object, string]>([
  [
    ({ single }) => ({ colocateWith: [{ workload: single }], spread: { zones: 'required' } }),
    'spreads the pods that colocateWith[0] holds together',
  ],
  [() => ({ colocateReplicas: true, spread: { nodes: 'preferred' } }), 'spreads the pods that colocateReplicas holds'],
  [({ spread }) => ({ colocateWith: [{ workload: spread }] }), 'has several replicas'],
  [({ spread }) => ({ colocateWith: [{ workload: spread, by: 'zone' }] }), 'spreads over zones'],
  [
    ({ single }) => ({ colocateWith: [{ workload: single }], separateFrom: [{ workload: single }] }),
    'names the same pods',
  ],
  [
    ({ single, shy }) => ({ colocateWith: [{ workload: single }, { workload: shy }] }),
    'separateFrom[0] of test/shy keeps apart',
  ],
  [({ single }) => ({ colocateWith: [{ workload: single }, { labels: { a: 'b' } }] }), 'one pod to satisfy all'],
  [({ spread }) => ({ separateFrom: [{ workload: spread, by: 'zone' }] }), 'spread.zones of test/spread needs'],
  [({ single }) => ({ separateFrom: [single] }), 'Write { workload: it }'],
  [() => ({ separateFrom: [{}] }), 'names no workload'],
  [() => ({ labels: { a: 'b' }, separateFrom: [{ labels: { a: 'b' } }] }), "also selects this workload's own pods"],
  [() => ({ separateFrom: [{ labels: { a: 'b' }, weight: 5 }] }), 'has no effect on a required rule'],
  [() => ({ colocateReplicas: true, disruptionBudget: { maxUnavailable: 1 } }), 'would block every drain'],
  [
    () => ({ colocateReplicas: true, containers: containers('a', { port: [{ containerPort: 1, hostPort: 1 }] }) }),
    'allows one there',
  ],
  [() => ({ group: 'apps' }), 'group must be a SpreadGroup'],
  [() => ({ annotations: { 'karpenter.sh/do-not-disrupt': 'true' } }), 'is read on pods only'],
])('contradiction %# is refused, and leaves the other workloads as they were', (props, message) => {
  const { stack, add } = setUp();
  const single = add('single', { replicas: 1 });
  const others = {
    single,
    spread: add('spread'),
    shy: add('shy', { replicas: 1, separateFrom: [{ workload: single }] }),
  };
  const before = synth(stack);
  expect(() => add('new', props(others))).toThrow(message);
  expect(synth(stack)).toEqual(before);
});

test.each([
  [false, { 'cluster-autoscaler.kubernetes.io/safe-to-evict': 'false', 'karpenter.sh/do-not-disrupt': 'true' }],
  [true, { 'cluster-autoscaler.kubernetes.io/safe-to-evict': 'true' }],
  [
    Token.asAny('${var.x}'),
    {
      'cluster-autoscaler.kubernetes.io/safe-to-evict': '${tostring(var.x)}',
      'karpenter.sh/do-not-disrupt': '${tostring(!var.x)}',
    },
  ],
])('safeToEvict case %# annotates the pod template', (safeToEvict, expected) => {
  const { add, deployment } = setUp();
  add('worker', { safeToEvict });
  expect(deployment('worker').spec.template.metadata.annotations).toEqual(expected);
  expect(deployment('worker').metadata.annotations).toBeUndefined();
});

describe('a slow start', () => {
  const slow = (failureThreshold: number) => containers('a', { startupProbe: { periodSeconds: 10, failureThreshold } });

  test('gets a deadline that outlasts one pod, and timeouts that outlast all', () => {
    const { add, deployment } = setUp();
    add('legacy', { containers: slow(120) });
    expect(deployment('legacy')).toMatchObject({
      spec: { progress_deadline_seconds: 1500 },
      timeouts: { create: '4560s', update: '4560s' },
    });
  });

  test('is worked out by Terraform when a token decides it', () => {
    const { stack, add, deployment } = setUp();
    add('legacy', { containers: slow(variable(stack, 'tries', 'number').numberValue) });
    expect(deployment('legacy').spec.progress_deadline_seconds).toMatch(/^\$\{max\(.*var\.tries/);
  });

  test('is not cut short by an explicit timeout', () => {
    expect(() => setUp().add('legacy', { containers: slow(120), rollout: { timeoutSeconds: 600 } })).toThrow(
      'the 1200 seconds',
    );
  });
});

describe('PodBudgets', () => {
  test('makes a budget for each entry, in kube-system by default', () => {
    const stack = newStack();
    const budgets = {
      metrics: { selectorLabels: { app: 'metrics' } },
      dns: { selectorLabels: { app: 'dns' }, minAvailable: 1 },
    };
    new PodBudgets(stack, 'system', { budgets });
    expect(resources(stack, 'kubernetes_pod_disruption_budget_v1')).toEqual([
      {
        metadata: { name: 'dns', namespace: 'kube-system' },
        spec: { min_available: '1', selector: { match_labels: { app: 'dns' } } },
      },
      {
        metadata: { name: 'metrics', namespace: 'kube-system' },
        spec: { max_unavailable: '1', selector: { match_labels: { app: 'metrics' } } },
      },
    ]);
  });

  test.each<[any, string]>([
    [{}, 'names no budget'],
    [{ a: { selectorLabels: {} } }, 'would select every pod'],
    [{ a: { selectorLabels: { a: 'b' }, maxUnavailable: 0 } }, 'would block every drain'],
    [{ a: { selectorLabels: { a: 'b' } }, b: { selectorLabels: { a: 'b', c: 'd' } } }, 'a pod under two budgets'],
  ])('refuses %j', (budgets, message) => {
    expect(() => new PodBudgets(newStack(), 'system', { budgets })).toThrow(message);
  });
});
