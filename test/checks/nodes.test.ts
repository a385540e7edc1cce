import { unknown } from '../../lib/model/unknown';
import { deployment, findings, node, nodes } from '../support/manifests';
import { api, apart, expectOnly, IN_PLACE, SOFT, spread, verdicts, ZONE } from './selectors-support';

const bare = ['n1', 'n2', 'n3'].map((name) => node(name));
const threeZones = nodes({ a: 1, b: 1, c: 1 });

test('one visible zone satisfies any skew, and minDomains makes pods wait instead', () => {
  expectOnly(findings(api(3, spread()), nodes({ a: 3 })), 'warning too-few-domains', '1 zone (a)', 'minDomains: 3');
  expectOnly(
    findings(api(3, spread({ minDomains: 3 })), nodes({ a: 3 })),
    'warning more-replicas-than-places',
    '2 of 3',
  );
  expectOnly(findings(api(3, spread(SOFT)), nodes({ a: 3 })), 'info too-few-domains');
  expect(verdicts(api(3, spread({ minDomains: 3 })), threeZones)).toEqual([]);
});

test.each([
  ['a required spread', spread(), 'error', 'Pending'],
  ['required anti-affinity', apart({ topologyKey: ZONE }), 'error', 'silently ignored'],
  ['a preferred spread', spread(SOFT), 'warning', 'disables'],
])('%s needs its label on the nodes', (_, pod, severity, text) => {
  expectOnly(findings(api(3, pod, IN_PLACE), bare), `${severity} nodes-lack-label`, text);
  expect(verdicts(api(3, pod, IN_PLACE), threeZones)).toEqual([]);
});

test('a label that only some nodes lack names them', () => {
  expectOnly(findings(api(3, spread()), [...threeZones, node('odd')]), 'warning nodes-lack-label', 'odd');
});

test('one node without a zone attracts every workload with no rules, and is reported once', () => {
  const workloads = ['a', 'b', 'c'].map((name) => deployment(name));
  expectOnly(
    findings(workloads, [...threeZones, node('odd')]),
    'warning unlabelled-node-attracts-pods',
    'odd',
    '2 other',
  );
  expect(verdicts(workloads, [...threeZones, node('odd', { zone: 'a' })])).toEqual([]);
  expect(verdicts(workloads, bare)).toEqual([]);
});

describe('no node for the pods', () => {
  const inZone = (zone: string, options?: object) => api(1, { nodeSelector: { [ZONE]: zone } }, {}, options);

  test('names the values that the nodes do have', () => {
    expectOnly(findings(inZone('d'), threeZones), 'error no-node-matches', '"a", "b" and "c"');
    expect(verdicts(inZone('a'), threeZones)).toEqual([]);
  });

  test('names the taint to tolerate', () => {
    const tainted = [node('n', { taints: [{ key: 'gpu', value: 'yes', effect: 'NoSchedule' }] })];
    expectOnly(findings(api(1), tainted), 'error no-node-matches', 'gpu=yes:NoSchedule');
    expect(verdicts(api(1, { tolerations: [{ key: 'gpu', value: 'yes' }] }), tainted)).toEqual([]);
  });

  test('covers a node name', () => expectOnly(findings(api(1, { nodeName: 'gone' }), bare), 'error no-node-matches'));

  test('is not certain where Karpenter adds nodes', () => {
    const cluster = [node('n', { zone: 'a', labels: { 'karpenter.sh/nodepool': 'default' } })];
    expectOnly(findings(inZone('d'), cluster), 'warning no-node-matches');
  });

  test('is normal for a DaemonSet', () => expect(verdicts(inZone('d', { kind: 'DaemonSet' }), threeZones)).toEqual([]));

  test('is not judged for an unknown selector', () => {
    expectOnly(findings(inZone(unknown('${var.zone}')), threeZones), 'info unknown-value', 'var.zone');
  });
});

describe('room', () => {
  const wanting = (cpu: string, name = 'api', pod?: object, options?: object) =>
    deployment(name, {
      pod: { containers: [{ name, resources: { requests: { cpu, memory: '1Gi' } } }], ...pod },
      spec: IN_PLACE,
      ...options,
    });

  test('a pod larger than any node stays Pending, and an exact fit passes', () => {
    expectOnly(findings(wanting('4100m'), threeZones), 'error pods-do-not-fit', 'cpu 4.1');
    expect(verdicts(wanting('4'), threeZones)).toEqual([]);
  });

  test('replicas share the room', () => {
    expectOnly(
      findings(wanting('3', 'api', spread(), { replicas: 4 }), threeZones),
      'error pods-do-not-fit',
      '1 pod Pending',
    );
  });

  test("running pods take room, but not the workload's own", () => {
    const beside = (name: string) => [node('n'), wanting('3', name, { nodeName: 'n' }, { kind: 'Pod' })];
    expectOnly(findings(wanting('2'), beside('other')), 'warning pods-do-not-fit');
    expect(verdicts(wanting('2'), beside('api'))).toEqual([]);
  });
});
