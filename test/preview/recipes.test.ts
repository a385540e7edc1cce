// Each expectation is what the recipe does on a real control plane.
import { containers } from '../support/containers';
import { node, nodes } from '../support/objects';
import {
  apart,
  api,
  counts,
  hard,
  HONOR,
  HOST,
  IN_PLACE,
  PER_REVISION,
  running,
  scenarios,
  soft,
  spread,
  ZONE,
} from './support';

const three = nodes({ a: 1, b: 1, c: 1 });
const six = nodes({ a: 2, b: 2, c: 2 });
const lopsided = nodes({ a: 3, b: 1, c: 1 });
const four = nodes({ a: 2, b: 1, c: 1 });
const nearlyFull = { containers: containers('a', { resources: { requests: { cpu: '3500m', memory: '14Gi' } } }) };
const oneLarge = [
  node('a-1', { zone: 'a', cpu: 64, memory: '256Gi' }),
  ...nodes({ b: 1, c: 1 }),
  ...['b-1', 'c-1'].map((name) => running(name, name, 'other', nearlyFull)),
];
const unreachable = ['NoSchedule', 'NoExecute'].map((effect) => ({ key: 'node.kubernetes.io/unreachable', effect }));
const oneZoneDown = [...nodes({ a: 2, b: 2 }), node('c-1', { zone: 'c', taints: unreachable })];
const always = (verdict: string, more = {}) => ({ verdict, runsWithVerdict: 20, ...more });

test('with no rule, idle equal nodes give one pod a zone', () => {
  expect(scenarios(api(3), six)).toMatchObject({
    deploy: always('ok'),
    rollout: always('ok', { zones: { a: 1, b: 1, c: 1 } }),
  });
});

describe('the usual hard zone spread', () => {
  test('sometimes leaves a zone empty after a rollout', () => {
    const { deploy, rollout } = scenarios(api(3, spread(hard(ZONE))), six);
    expect([deploy.verdict, rollout.verdict, counts(rollout.zones)]).toEqual(['ok', 'uneven', [2, 1]]);
    expect(rollout.summary).toBe(`a zone is left empty in ${rollout.runsWithVerdict} of 20 rollouts`);
    expect(rollout.runsWithVerdict).toBeLessThan(20);
  });

  test('sometimes ends uneven with six replicas', () => {
    const { rollout } = scenarios(api(6, spread(hard(ZONE))), six);
    expect([rollout.verdict, counts(rollout.zones)[0], rollout.outcomes.at(-1).verdict]).toEqual(['uneven', 3, 'ok']);
  });

  test('leaves four of six Pending while a zone is unreachable', () => {
    expect(scenarios(api(6, spread(hard(ZONE))), oneZoneDown).deploy).toMatchObject(always('pending', { pending: 4 }));
  });
});

test('a soft zone spread gives way to one large node', () => {
  const { deploy } = scenarios(api(3, spread(soft(ZONE))), oneLarge, { runs: 20 });
  const { rollout } = scenarios(api(3, spread(soft(ZONE))), oneLarge);
  expect([rollout.verdict, counts(rollout.zones)]).toEqual(['uneven', [2, 1]]);
  expect(deploy.pending).toBe(0);
});

test.each([
  ['hostname', [HOST], three],
  ['hostname and zone', [HOST, ZONE], six],
])('hard anti-affinity on %s hangs the first rollout', (_name, keys, cluster) => {
  expect(scenarios(api(3, apart(keys)), cluster)).toMatchObject({
    deploy: always('ok'),
    rollout: always('stuck', { pending: 1 }),
  });
});

test('hard anti-affinity on zones leaves three of six Pending', () => {
  expect(scenarios(api(6, apart([HOST, ZONE])), six).deploy).toMatchObject(always('pending', { pending: 3 }));
});

test('hard zone and hard hostname spread leave two Pending on unequal zones', () => {
  const { deploy } = scenarios(api(6, spread(hard(ZONE, PER_REVISION), hard(HOST, PER_REVISION))), lopsided);
  expect(deploy).toMatchObject(always('pending', { pending: 2 }));
});

describe('a hard zone and soft hostname spread, per revision and honouring taints', () => {
  const recipe = (replicas: number, more = {}) =>
    api(replicas, spread(hard(ZONE, PER_REVISION, HONOR, more), soft(HOST, PER_REVISION, HONOR)), {
      strategy: { rollingUpdate: { maxUnavailable: 0 } },
    });

  test.each([
    ['3 on 3', 3, three, [1, 1, 1]],
    ['3 on 6', 3, six, [1, 1, 1]],
    ['6 on 6', 6, six, [1, 1, 1, 1, 1, 1]],
    ['one large node', 3, oneLarge, [1, 1, 1]],
    ['one zone only', 3, nodes({ a: 3 }), [1, 1, 1]],
    ['zones of 3, 1 and 1', 6, lopsided, [2, 2, 1, 1]],
    ['one zone unreachable', 6, oneZoneDown, [2, 2, 1, 1]],
  ])('is even with %s', (_name, replicas, cluster, perNode) => {
    const { deploy, rollout } = scenarios(recipe(replicas), cluster);
    expect([deploy, rollout]).toMatchObject([always('ok'), always('ok')]);
    expect(counts(rollout.nodes)).toEqual(perNode);
  });

  test('leaves four Pending with minDomains while a zone is unreachable', () => {
    expect(scenarios(recipe(6, { minDomains: 3 }), oneZoneDown).deploy).toMatchObject(
      always('pending', { pending: 4 }),
    );
  });
});

describe('one pod a node, replaced in place', () => {
  const recipe = (replicas: number, counting: object) =>
    api(replicas, { ...apart([HOST]), ...spread(hard(ZONE, counting)) }, IN_PLACE);

  test.each([
    [6, six],
    [4, four],
  ])('gets stuck with %d replicas when the spread is per revision', (replicas, cluster) => {
    expect(scenarios(recipe(replicas, PER_REVISION), cluster).rollout.verdict).toBe('stuck');
  });

  test.each([
    [3, six],
    [6, six],
    [4, four],
  ])('stays even with %d replicas when it counts all revisions', (replicas, cluster) => {
    expect(scenarios(recipe(replicas, HONOR), cluster, { runs: 300 }).rollout.verdict).toBe('ok');
  });
});
