import { SpreadStatefulSet } from '../../lib';
import { containers } from '../support/containers';
import { newStack, only, resources, synth } from '../support/synth';

const withDisk = {
  containers: containers('a', {
    port: [{ name: 'peer', containerPort: 47500 }],
    volumeMount: [{ name: 'data', mountPath: '/data' }],
  }),
  volumeClaimTemplates: [{ name: 'data', size: '1.5Gi' }],
};

function build(props: object = {}) {
  const stack = newStack();
  const grid = new SpreadStatefulSet(stack, 'grid', { containers: containers(), ...props });
  return { stack, grid, set: only(stack, 'kubernetes_stateful_set_v1') };
}

test('pods start together, after a headless Service that lists them before they are ready', () => {
  const { stack, grid, set } = build({ ...withDisk, service: {} });
  const [peers, clients] = resources(stack, 'kubernetes_service_v1');
  expect(peers).toMatchObject({
    metadata: { name: 'grid-peers' },
    spec: { cluster_ip: 'None', publish_not_ready_addresses: true },
  });
  expect(clients.spec.publish_not_ready_addresses).toBeUndefined();
  expect(set.depends_on).toEqual([`kubernetes_service_v1.${grid.peerService.friendlyUniqueId}`]);
  expect(set.spec).toMatchObject({
    service_name: 'grid-peers',
    pod_management_policy: 'Parallel',
    revision_history_limit: 10,
  });
  expect(set.spec.volume_claim_template[0].spec.resources.requests).toEqual({ storage: '1536Mi' });
  expect(set.spec.template.spec.topology_spread_constraint.map((rule: any) => rule.match_label_keys)).toEqual([
    undefined,
    undefined,
  ]);
  expect(synth(stack).resource).toMatchSnapshot();
});

test('Terraform does not wait for onDelete, where its wait would fail', () => {
  expect(build({ rollout: { onDelete: true } }).set).toMatchObject({
    wait_for_rollout: false,
    spec: { update_strategy: [{ type: 'OnDelete' }] },
  });
});

test('an autoscaler targets the StatefulSet', () => {
  const { stack, set } = build({ autoscaling: { minReplicas: 3, maxReplicas: 6 } });
  expect(set.spec.replicas).toBeUndefined();
  expect(only(stack, 'kubernetes_horizontal_pod_autoscaler_v2').spec.scale_target_ref.kind).toBe('StatefulSet');
});

test.each<[object, string]>([
  [{ name: 'a'.repeat(53) }, 'at most 52'],
  [{ volumeClaimTemplates: [{ name: 'data', size: '1Gi' }] }, 'is mounted by no container'],
  [{ ...withDisk, volumeClaimTemplates: [{ name: 'data', size: '10' }] }, 'too small for a disk'],
  [{ ...withDisk, podSpec: { volume: [{ name: 'data', emptyDir: {} }] } }, '("data") occurs twice'],
  [{ ...withDisk, service: {}, peerService: { name: 'grid' } }, "is also the clients' Service's"],
  [{ rollout: { minReadySeconds: 5 } }, 'is not sent by the provider'],
  [{ rollout: { onDelete: true, wait: true } }, 'has no effect with onDelete'],
  [{ rollout: { maxSurge: 1 } }, 'rollout.maxSurge is not a prop'],
])('%j is refused', (props, message) => {
  expect(() => build(props)).toThrow(message);
});

test("the peers' Service cannot take the name of another workload's", () => {
  const stack = newStack();
  new SpreadStatefulSet(stack, 'a', { ...withDisk, peerService: { name: 'peers' } });
  expect(() => new SpreadStatefulSet(stack, 'b', { ...withDisk, peerService: { name: 'peers' } })).toThrow(
    'peerService.name ("peers") is already used by test/a',
  );
});
