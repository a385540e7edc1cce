import { SpreadStatefulSet, type SpreadStatefulSetProps } from '../../lib';
import { containers } from '../support/containers';
import { expectEven } from './expectations';
import { type Build, useLab, waitFor } from './harness';

const lab = useLab();
beforeEach(() => lab.addZones({ a: 3, b: 1, c: 1 }));

const port = [{ name: 'peer', containerPort: 47500 }];
const grid =
  (props: Partial<SpreadStatefulSetProps>, image = 'app:0'): Build =>
  (stack) =>
    new SpreadStatefulSet(stack, 'grid', { containers: containers(image, { port }), ...props });

test('stays even over zones through rollouts', async () => {
  const tf = lab.terraform();
  for (let revision = 0; revision <= 10; revision++) {
    if (revision <= 2) await tf.apply(grid({ replicas: 6, rollout: { timeoutSeconds: 120 } }, `app:${revision}`));
    else await lab.restart('grid');
    if (revision === 2) expect((await tf.plan()).changes).toEqual([]);
    expect(await lab.rollout('grid')).toBe('finished');
    expectEven(await lab.placement('grid'), 6);
  }
});

test("the peers' Service lists members that are not ready, and the clients' does not", async () => {
  lab.kubelet.holdUnready(() => true);
  const tf = lab.terraform();
  await tf.apply(grid({ service: {}, rollout: { wait: false } }));
  const listed = async (service: string) => {
    const slices = await lab.api.list(
      `/apis/discovery.k8s.io/v1/endpointslices?labelSelector=kubernetes.io/service-name=${service}`,
    );
    const endpoints = slices.flatMap((slice) => slice.endpoints ?? []);
    return (
      endpoints.length === 3 &&
      endpoints
        .filter(({ conditions }) => conditions.ready)
        .map(({ hostname }) => hostname)
        .sort()
    );
  };
  expect(await waitFor('the peers', () => listed('grid-peers'))).toEqual(['grid-0', 'grid-1', 'grid-2']);
  expect(await waitFor('the clients', () => listed('grid'))).toEqual([]);
  expect((await tf.plan()).changes).toEqual([]);
});

test('onDelete, autoscaling and no port leave nothing to plan', async () => {
  const tf = lab.terraform();
  await tf.apply(
    grid({ containers: containers(), autoscaling: { minReplicas: 3, maxReplicas: 6 }, rollout: { onDelete: true } }),
  );
  expectEven(await lab.placement('grid'), 3);
  expect((await tf.plan()).changes).toEqual([]);
});

test('claims leave nothing to plan, and a new size is explained, then applied without losing a pod', async () => {
  const withDisk = (size: string) =>
    grid({
      containers: containers('app:0', { volumeMount: [{ name: 'data', mountPath: '/data' }] }),
      volumeClaimTemplates: [{ name: 'data', size }],
      // The lab has no volume provisioner, so these pods stay Pending.
      rollout: { wait: false, minReadySeconds: 5 },
    });
  const uids = async () => (await lab.pods()).map((pod) => pod.raw.metadata.uid).sort();
  const path = '/apis/apps/v1/namespaces/default/statefulsets/grid';
  const tf = lab.terraform();
  await tf.apply(withDisk('1.5Gi'));
  expect((await tf.plan()).changes).toEqual([]);
  const before = await uids();
  expect(before).toHaveLength(3);

  await expect(tf.plan(withDisk('2Gi'))).rejects.toThrow(/cannot\s+change\s+the\s+size/);
  await lab.api.delete(path, { propagationPolicy: 'Orphan' });
  await waitFor('the StatefulSet to go', async () => (await lab.api.list('/apis/apps/v1/statefulsets')).length === 0);
  await tf.apply(withDisk('2Gi'));
  expect((await lab.api.get(path)).spec.volumeClaimTemplates[0].spec.resources.requests.storage).toBe('2Gi');
  expect(await uids()).toEqual(before);
});
