import { DeploymentV1 } from '@cdktf/provider-kubernetes/lib/deployment-v1';
import { PodBudgets, SpreadDeployment, SpreadGroup, type SpreadOptions } from '../../lib';
import { containers } from '../support/containers';
import { type Build, useLab } from './harness';

const lab = useLab();
const twelve = Array.from({ length: 12 }, (_, index) => `app-${index}`);
const nodesOf = async (name: string) => Object.keys((await lab.placement(name)).nodes);

describe.each<[string, object, SpreadOptions | undefined]>([
  ['is 16 times larger', { zone: 'a', cpu: '64', memory: '256Gi' }, undefined],
  ['has no zone label', {}, { zones: 'off' }],
])('twelve Deployments on four nodes, one of which %s', (_name, odd, spread) => {
  const sized = containers('app:1', { resources: { requests: { cpu: '250m', memory: '1Gi' } } });
  beforeEach(async () => {
    await lab.addZones({ a: 1, b: 1, c: 1 });
    await lab.addNode({ name: 'odd', ...odd });
  });

  test('land 3/3/3/3 in a group, across namespaces', async () => {
    await lab.addNamespace('other');
    const tf = lab.terraform();
    await tf.apply((stack) => {
      const group = new SpreadGroup(stack, 'apps');
      twelve.forEach((name, index) => {
        new SpreadDeployment(stack, name, {
          namespace: index % 2 ? 'other' : 'default',
          replicas: 1,
          containers: sized,
          group,
          spread,
        });
      });
    });
    expect((await lab.placement({})).nodes).toEqual({ 'a-1': 3, 'b-1': 3, 'c-1': 3, odd: 3 });
    expect((await tf.plan()).changes).toEqual([]);
  });

  test('control: all land on that node without rules', async () => {
    await lab.terraform().apply((stack) => {
      for (const name of twelve) {
        const template = { metadata: { labels: { name } }, spec: { container: sized } };
        new DeploymentV1(stack, name, {
          metadata: { name },
          spec: { replicas: '1', selector: { matchLabels: { name } }, template },
        });
      }
    });
    expect((await lab.placement({})).nodes).toEqual({ odd: 12 });
  });
});

test('colocated workloads share a node after joining, rollouts of either, and a drain', async () => {
  await lab.addZones({ a: 2, b: 2, c: 2 });
  const build =
    (withReader: boolean): Build =>
    (stack) => {
      const writer = new SpreadDeployment(stack, 'writer', { replicas: 1, containers: containers() });
      if (withReader)
        new SpreadDeployment(stack, 'reader', {
          replicas: 2,
          containers: containers(),
          colocateWith: [{ workload: writer }],
        });
    };
  const tf = lab.terraform();
  await tf.apply(build(false));
  const [home] = await nodesOf('writer');
  await tf.apply(build(true));
  expect((await tf.plan()).changes).toEqual([]);
  for (const name of Array(5).fill(['writer', 'reader']).flat()) {
    await lab.restart(name);
    expect(await lab.rollout(name)).toBe('finished');
    expect((await lab.placement({})).nodes).toEqual({ [home!]: 3 });
  }
  await lab.drain(home!);
  // The scheduler retries a pod whose affinity was to deleted pods only when a node changes, or after five minutes.
  await lab.addNode({ name: 'replacement', zone: 'a' });
  const { nodes, ready } = await lab.placement({});
  expect([Object.values(nodes), nodes[home!], ready]).toEqual([[3], undefined, 3]);
});

test('replicas that share a claim stay on one node and still roll', async () => {
  await lab.addZones({ a: 2, b: 2 });
  const tf = lab.terraform();
  await tf.apply((stack) => new SpreadDeployment(stack, 'files', { containers: containers(), colocateReplicas: true }));
  expect((await tf.plan()).changes).toEqual([]);
  const home = await nodesOf('files');
  expect(home).toHaveLength(1);
  for (let round = 0; round < 5; round++) {
    await lab.restart('files');
    expect([await lab.rollout('files'), await nodesOf('files')]).toEqual(['finished', home]);
  }
});

test('separated workloads never share a node, through rollouts of either', async () => {
  await lab.addZones({ a: 2, b: 2, c: 2 });
  lab.watchPods((pods) => {
    const of = (name: string) =>
      pods.filter((pod) => pod.node && pod.labels['cdktf-placement/workload'] === name).map((pod) => pod.node);
    expect(of('api').filter((node) => of('batch').includes(node))).toEqual([]);
  });
  const tf = lab.terraform();
  await tf.apply((stack) => {
    const api = new SpreadDeployment(stack, 'api', { containers: containers() });
    new SpreadDeployment(stack, 'batch', { containers: containers(), separateFrom: [{ workload: api }] });
  });
  expect((await tf.plan()).changes).toEqual([]);
  for (const name of Array(5).fill(['api', 'batch']).flat()) {
    await lab.restart(name);
    expect(await lab.rollout(name)).toBe('finished');
  }
  expect(await lab.placement({})).toMatchObject({ zones: { a: 2, b: 2, c: 2 }, ready: 6 });
});

test('eviction settings, derived waits and budgets for other pods apply, and leave nothing to plan', async () => {
  await lab.addZones({ a: 1 });
  const startupProbe = { tcpSocket: [{ port: '80' }], failureThreshold: 120 };
  const tf = lab.terraform();
  await tf.apply((stack) => {
    const props = {
      containers: containers('app:1', { startupProbe }),
      safeToEvict: false,
      disruptionBudget: { enabled: false },
    };
    const { selectorLabels } = new SpreadDeployment(stack, 'slow', props);
    new PodBudgets(stack, 'budgets', { namespace: 'default', budgets: { theirs: { selectorLabels } } });
  });
  await lab.placement('slow');
  expect((await lab.pods())[0]!.raw.metadata.annotations).toMatchObject({ 'karpenter.sh/do-not-disrupt': 'true' });
  expect(await lab.api.list('/apis/apps/v1/deployments')).toMatchObject([{ spec: { progressDeadlineSeconds: 1500 } }]);
  expect(await lab.api.list('/apis/policy/v1/poddisruptionbudgets')).toMatchObject([
    { status: { disruptionsAllowed: 1 } },
  ]);
  expect((await tf.plan()).changes).toEqual([]);
});
