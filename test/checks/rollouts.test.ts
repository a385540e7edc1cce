import { unknown } from '../../lib/model/unknown';
import { findings, findingsInHcl, nodes } from '../support/manifests';
import { api, apart, expectOnly, IN_PLACE, near, rolling, spread, verdicts, ZONE } from './selectors-support';

const container = (fields: object) => ({ containers: [{ ...api(1).spec.template.spec.containers[0], ...fields }] });
const hostPort = container({ ports: [{ containerPort: 80, hostPort: 8080 }] });

describe('a rollout with no place for the new pod', () => {
  test('is a risk with anti-affinity, certain on as many nodes, and absent with a spare one', () => {
    expectOnly(findings(api(3, apart())), 'warning rollout-deadlock', '4 nodes', 'maxUnavailable: 1');
    expectOnly(findings(api(3, apart()), nodes({ a: 3 })), 'error rollout-deadlock', 'will never finish');
    expect(verdicts(api(3, apart()), nodes({ a: 4 }))).toEqual([]);
  });

  test('finishes when an old pod may go', () => {
    expect(verdicts(api(3, apart(), rolling('25%', 1)), nodes({ a: 3 }))).toEqual([]);
    expect(verdicts(api(4, apart()), nodes({ a: 4 }))).toEqual([]);
    expect(verdicts(api(3, apart(), {}, { kind: 'StatefulSet' }), nodes({ a: 3 }))).toEqual([]);
  });

  test('hangs on zone anti-affinity however many nodes there are, unless it is per revision', () => {
    const cluster = nodes({ a: 5, b: 5 });
    expectOnly(findings(api(2, apart({ topologyKey: ZONE }))), 'warning rollout-deadlock', '3 zones');
    expectOnly(findings(api(2, apart({ topologyKey: ZONE })), cluster), 'error rollout-deadlock');
    expect(verdicts(api(2, apart({ topologyKey: ZONE, matchLabelKeys: ['pod-template-hash'] })), cluster)).toEqual([]);
    expect(verdicts(api(2, spread()), cluster)).toEqual([]);
  });

  test('hangs on a host port', () => {
    expectOnly(findings(api(2, hostPort), nodes({ a: 2 })), 'error rollout-deadlock', 'host port 8080');
  });

  test('hangs for a DaemonSet that surges onto its host port', () => {
    const agent = (spec?: object) => api(undefined, hostPort, spec, { kind: 'DaemonSet' });
    expectOnly(findings(agent({ updateStrategy: rolling(1, 0).strategy })), 'error rollout-deadlock');
    expect(verdicts(agent())).toEqual([]);
  });

  test('hangs on full nodes', () => {
    const large = api(1, container({ resources: { requests: { cpu: '3', memory: '1Gi' } } }));
    expectOnly(findings(large, nodes({ a: 1 })), 'error rollout-deadlock', 'cpu 3');
    expect(verdicts(large, nodes({ a: 2 }))).toEqual([]);
  });

  test('is not judged under an unknown strategy', () => {
    expectOnly(findings(api(3, apart(), rolling(1, unknown('${var.spare}')))), 'info unknown-value', 'var.spare');
  });
});

describe('a claim that the old pod holds', () => {
  const withClaim = (mode: string, pod?: object, spec?: object) => [
    api(1, { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }], ...pod }, spec),
    { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: 'data' }, spec: { accessModes: [mode] } },
  ];

  test('always blocks the new pod with ReadWriteOncePod', () => {
    expectOnly(findings(withClaim('ReadWriteOncePod')), 'error rollout-deadlock', '"data"');
    expect(verdicts(withClaim('ReadWriteOncePod', {}, { strategy: { type: 'Recreate' } }))).toEqual([]);
  });

  test('blocks it on another node with ReadWriteOnce', () => {
    expectOnly(findings(withClaim('ReadWriteOnce')), 'warning rollout-deadlock', 'cannot attach');
    expect(verdicts(withClaim('ReadWriteOnce', near()))).toEqual([]);
    expect(verdicts(withClaim('ReadWriteOnce'), nodes({ a: 1 }))).toEqual([]);
    expect(verdicts(withClaim('ReadWriteMany'))).toEqual([]);
  });
});

test('counting per revision hangs a rollout that replaces in place', () => {
  const workload = api(6, { ...apart(), ...spread() }, IN_PLACE);
  expectOnly(findings(workload, nodes({ a: 2, b: 2, c: 2 })), 'warning per-revision-spread-in-place', 'matchLabelKeys');
  expect(verdicts(workload, nodes({ a: 3, b: 3, c: 3 }))).toEqual([]);
  expect(verdicts(api(6, { ...apart(), ...spread({ matchLabelKeys: undefined }) }, IN_PLACE))).toEqual([]);
});

test('a start-up probe must fit within the progress deadline', () => {
  const slow = container({ startupProbe: { periodSeconds: 10, failureThreshold: 120 } });
  expectOnly(findings(api(1, slow)), 'warning startup-outlasts-deadline', '1200 seconds');
  expect(verdicts(api(1, slow, { progressDeadlineSeconds: 1500 }))).toEqual([]);
});

describe("Terraform's wait", () => {
  const statefulSet = (settings: string, spec: string, probe = '') =>
    findingsInHcl(`
      resource "kubernetes_stateful_set_v1" "db" {
        ${settings}
        metadata { name = "db" }
        spec {
          ${spec}
          selector { match_labels = { app = "db" } }
          template {
            metadata { labels = { app = "db" } }
            spec {
              container {
                name = "db"
                resources { requests = { cpu = "1", memory = "1Gi" } }
                ${probe}
              }
            }
          }
        }
      }`);
  const onDelete = 'update_strategy { type = "OnDelete" }';

  test('fails with OnDelete', async () => {
    expectOnly(await statefulSet('', onDelete), 'error wait-for-on-delete', 'wait_for_rollout = false');
    expectOnly(await statefulSet('count = var.enabled', onDelete), 'warning wait-for-on-delete');
    expect(await statefulSet('wait_for_rollout = false', onDelete)).toEqual([]);
  });

  test('must outlast the start-up probe', async () => {
    const probe = 'startup_probe { failure_threshold = 120 }';
    expectOnly(await statefulSet('', '', probe), 'warning startup-outlasts-deadline', 'Terraform waits 600');
    expect(await statefulSet('timeouts {\ncreate = "30m"\nupdate = "30m"\n}', '', probe)).toEqual([]);
  });
});
