import { SpreadDeployment, type SpreadDeploymentProps } from '../../lib';
import { containers } from '../support/containers';
import { expectEven, forbidSharedNodes } from './expectations';
import { type Build, useLab } from './harness';

const lab = useLab();

function api(props: Partial<SpreadDeploymentProps>, image = 'app:0'): Build {
  return (stack) => new SpreadDeployment(stack, 'api', { containers: containers(image), ...props });
}

async function deployAndRollTenTimes(props: Partial<SpreadDeploymentProps> & { replicas: number }) {
  const tf = lab.terraform();
  for (let revision = 0; revision <= 10; revision++) {
    await tf.apply(api({ ...props, rollout: { timeoutSeconds: 120 } }, `app:${revision}`));
    expectEven(await lab.placement('api'), props.replicas);
    const images = (await lab.pods()).map((pod) => pod.raw.spec.containers[0].image);
    expect(new Set(images)).toEqual(new Set([`app:${revision}`]));
  }
}

test.each([
  [3, { a: 1, b: 1, c: 1 }],
  [3, { a: 2, b: 2, c: 2 }],
  [6, { a: 2, b: 2, c: 2 }],
  [6, { a: 3, b: 1, c: 1 }],
])('%d replicas on %j stay even through ten rollouts', async (replicas, zones) => {
  await lab.addZones(zones);
  await deployAndRollTenTimes({ replicas });
});

test.each([
  [3, { a: 1, b: 1, c: 1 }],
  [6, { a: 2, b: 2, c: 2 }],
  [4, { a: 2, b: 1, c: 1 }],
])('%d exclusive replicas on %j stay even and apart through ten rollouts', async (replicas, zones) => {
  await lab.addZones(zones);
  forbidSharedNodes(lab);
  await deployAndRollTenTimes({ replicas, spread: { nodes: 'exclusive' } });
});

test.each([1, 3, 6])("%d replicas all run after draining a zone's only node", async (replicas) => {
  await lab.addZones({ a: 1, b: 1, c: 1 });
  await lab.terraform().apply(api({ replicas }));
  const node = (await lab.pods())[0]!.node!;
  await lab.drain(node);
  const placement = await lab.placement('api');
  expect(placement).toMatchObject({ ready: replicas, pending: 0 });
  expect(placement.nodes[node]).toBeUndefined();
});

test.each([
  [undefined, { zones: { a: 0, b: 3, c: 3 }, pending: 0, ready: 6 }],
  [3, { zones: { a: 0, b: 2, c: 2 }, pending: 2, ready: 4 }],
])('with minZones %s, losing a zone gives %j', async (minZones, outcome) => {
  await lab.addZones({ a: 2, b: 2, c: 2 });
  await lab.terraform().apply(api({ replicas: 6, spread: { minZones } }));
  await lab.loseZone('a');
  expect(await lab.placement('api')).toMatchObject(outcome);
});

test('node affinity, tolerations and a further key steer the pods', async () => {
  const taints = [{ key: 'dedicated', value: 'api', effect: 'NoSchedule' as const }];
  await lab.addZones({ a: 1, c: 1 });
  for (const name of ['a-r1', 'a-r2', 'b-r1', 'b-r2']) {
    await lab.addNode({ name, zone: name[0], labels: { pool: 'api', rack: name }, taints });
  }
  await lab.terraform().apply(
    api({
      replicas: 4,
      spread: { nodes: 'off', topologies: [{ key: 'rack', strength: 'required' }] },
      nodeAffinity: { required: [{ key: 'pool', values: ['api'] }] },
      tolerations: taints,
    }),
  );
  expect((await lab.placement('api')).nodes).toEqual({ 'a-r1': 1, 'a-r2': 1, 'b-r1': 1, 'b-r2': 1 });
});
