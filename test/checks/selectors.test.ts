import { unknown } from '../../lib/model/unknown';
import { deployment, findings, node, nodes } from '../support/manifests';
import {
  api,
  apart,
  expectOnly,
  HOST,
  IN_PLACE,
  labelled,
  near,
  nodeTerms,
  preferApart,
  rolling,
  SOFT,
  spread,
  verdicts,
  within,
  ZONE,
} from './selectors-support';

describe('a selector that matches nothing', () => {
  test('anti-affinity on a renamed key names the requirement and the real label', () => {
    const pod = apart({ labelSelector: { matchLabels: { component: 'api' } } });
    expectOnly(findings(api(2, pod, IN_PLACE)), 'error selector-matches-nothing', 'component=api', 'app=api');
    expect(verdicts(api(2, apart(), IN_PLACE))).toEqual([]);
  });

  test('one wrong value of three is found, but may be aimed at a sibling', () => {
    const labels = { app: 'pulsar', release: 'one', component: 'bookie' };
    const pod = apart({ labelSelector: { matchLabels: { ...labels, component: 'bookkeeper' } } });
    expectOnly(findings(api(3, pod, IN_PLACE, { labels })), 'warning selector-matches-nothing', 'component=bookie');
  });

  test('a spread that misses its pods also turns the built-in spreading off', () => {
    const set = (app: string) => api(3, spread({ ...SOFT, ...labelled(app) }), {}, { kind: 'StatefulSet' });
    expectOnly(findings(set('b')), 'error selector-matches-nothing', 'app=b', 'own spreading off');
    expect(verdicts(set('api'))).toEqual([]);
  });

  test.each([
    ['a spread with no selector', spread({ ...SOFT, labelSelector: undefined })],
    ['a spread with an empty selector', spread({ ...SOFT, labelSelector: {} })],
    ['a term with no selector', apart({ labelSelector: undefined })],
    [
      'a selector that contradicts itself',
      apart({ labelSelector: { matchLabels: { app: 'x' }, ...within('app', 'y') } }),
    ],
    ['one mistake in two constraints', spread(labelled('b'), { ...labelled('b'), topologyKey: HOST })],
  ])('%s is one error', (_, pod) => expectOnly(findings(api(3, pod)), 'error selector-matches-nothing'));

  test('a rule aimed at pods outside the input is only noted', () => {
    expect(verdicts(api(3, { ...spread(), ...apart(labelled('db')) }))).toEqual(['info selector-matches-nothing']);
    expect(verdicts(api(1, near(labelled('cache'))))).toEqual(['info selector-matches-nothing']);
    expect(verdicts([api(1, near(labelled('cache'))), deployment('cache')])).toEqual([]);
  });

  test("a slip in another workload's label names that workload", () => {
    const found = findings([api(1, near(labelled('postgre'))), deployment('postgres')]);
    expectOnly(found, 'warning selector-matches-nothing', 'Deployment/postgres', 'Pending');
  });

  test('a workload scaled to zero gets no error', () => {
    expect(verdicts(api(0, spread(labelled('b'))))).toEqual(['warning selector-matches-nothing']);
  });
});

describe('a selector that matches the wrong pods', () => {
  test('an empty anti-affinity selector repels the whole namespace', () => {
    expectOnly(
      findings(api(3, apart({ labelSelector: {} }), IN_PLACE)),
      'warning selector-matches-other-pods',
      'every pod',
    );
  });

  test('a spread copied from another workload counts that one', () => {
    const found = findings([api(3, spread({ ...SOFT, ...labelled('web') })), deployment('web')]);
    expectOnly(found, 'warning selector-matches-other-pods', 'Deployment/web');
  });

  test('a spread that also counts another workload is fine only when both follow it', () => {
    const worker = (pod: object) =>
      deployment('worker', { replicas: 2, labels: { app: 'api', role: 'worker' }, pod, spec: IN_PLACE });
    const shared = spread({ matchLabelKeys: undefined });
    const own = preferApart({ labelSelector: { matchLabels: { role: 'worker' } } });
    expectOnly(findings([api(3, shared, IN_PLACE), worker(own)]), 'warning selector-matches-other-pods', 'worker');
    expect(verdicts([api(3, shared, IN_PLACE), worker(shared)])).toEqual([]);
  });
});

describe('namespaces', () => {
  const pair = (changes?: object) => ['one', 'two'].map((namespace) => api(1, apart(changes), IN_PLACE, { namespace }));

  test('anti-affinity does not cross namespaces unless it names them', () => {
    expect(verdicts(pair())).toEqual(Array(2).fill('warning selector-wrong-namespace'));
    expect(findings(pair())[0]!.fix).toContain('namespaces: ["one", "two"]');
    expect(verdicts(pair({ namespaces: ['one', 'two'] }))).toEqual([]);
    expect(verdicts(pair({ namespaceSelector: {} }))).toEqual([]);
  });

  test('a list of namespaces leaves the own one out', () => {
    expectOnly(findings(api(2, apart({ namespaces: ['shop'] }))), 'warning selector-wrong-namespace', 'its own pods');
  });

  test('affinity misses a workload in another namespace', () => {
    const cache = deployment('cache', { namespace: 'data' });
    expectOnly(findings([api(1, near(labelled('cache'))), cache]), 'warning selector-wrong-namespace', '"data"');
  });

  test('one chart in two namespaces is no fault', () => {
    expect(verdicts(['one', 'two'].map((namespace) => api(3, apart(), IN_PLACE, { namespace })))).toEqual([]);
  });
});

test("pod-template-hash is not a label of a StatefulSet's pods", () => {
  expectOnly(findings(api(3, spread(), {}, { kind: 'StatefulSet' })), 'warning label-key-never-set', 'Deployment');
  expectOnly(
    findings(api(3, spread({ matchLabelKeys: ['pod-template-hsh'] }))),
    'warning label-key-never-set',
    '"pod-template-hash"',
  );
  expect(verdicts(api(3, spread()))).toEqual([]);
});

describe('node labels', () => {
  test.each([
    'topology.kubernetes.io/zones',
    'kubernetes.io/zone',
    'topology.kubernetes.io/hostname',
    'kubernetes.io/hostName',
  ])('%s is a misspelling, and certainly so with nodes', (topologyKey) => {
    const workload = api(3, spread({ topologyKey }));
    expectOnly(findings(workload), 'warning misspelt-node-label', 'Pending');
    expectOnly(findings(workload, nodes({ a: 2, b: 2 })), 'error misspelt-node-label');
  });

  test.each(['rack', 'example.com/zone', 'topology.gke.io/zone', 'topology.k8s.aws/zone-id'])(
    '%s is not',
    (topologyKey) => {
      expect(verdicts(api(3, spread({ topologyKey })))).toEqual([]);
    },
  );

  test('a misspelt node selector is one finding with nodes', () => {
    const workload = api(1, { nodeSelector: { 'eks.amazonaws.com/capacity-type': 'SPOT' } });
    expectOnly(findings(workload, nodes({ a: 1 })), 'error misspelt-node-label', 'capacityType');
  });

  test('a retired key is reported unless the nodes still have it', () => {
    const topologyKey = 'failure-domain.beta.kubernetes.io/zone';
    const workload = api(2, apart({ topologyKey }), IN_PLACE);
    expectOnly(findings(workload), 'warning retired-node-label', ZONE, 'ignored');
    expect(
      verdicts(
        workload,
        ['a', 'b'].map((zone) => node(zone, { zone, labels: { [topologyKey]: zone } })),
      ),
    ).toEqual([]);
  });

  test('the old and the new label as alternatives are fine', () => {
    const affinity = nodeTerms(within('beta.kubernetes.io/os', 'linux'), within('kubernetes.io/os', 'linux'));
    expect(verdicts(api(1, { affinity }))).toEqual([]);
  });
});

test.each<[string, object, object?]>([
  ['maxSkew: 0', spread({ maxSkew: 0 })],
  ['no topologyKey', spread({ topologyKey: undefined })],
  ['two spread constraints', spread({}, {})],
  ['minDomains: 2', spread({ ...SOFT, minDomains: 2 })],
  ['"honor"', spread({ nodeTaintsPolicy: 'honor' })],
  ['no labelSelector', spread({ labelSelector: undefined })],
  ['in both', spread({ matchLabelKeys: ['app'] })],
  ['weight 101', preferApart({}, 101)],
  ['at least one value', apart({ labelSelector: within('app') })],
  ['"Equals"', apart({ labelSelector: { matchExpressions: [{ key: 'app', operator: 'Equals', values: ['api'] }] } })],
  ['not a label value', apart(labelled('a b'))],
  ['no nodeSelectorTerms', { affinity: nodeTerms() }],
  ['no key', { tolerations: [{ value: 'x' }] }],
  ['with "Exists"', { tolerations: [{ key: 'a', operator: 'Exists', value: 'x' }] }],
  ['NoExecute', { tolerations: [{ key: 'a', effect: 'NoSchedule', tolerationSeconds: 5 }] }],
  ['app=web', {}, { selector: { matchLabels: { app: 'web' } } }],
  ['selector is missing', {}, { selector: undefined }],
  ['both 0', {}, rolling(0, '0%')],
  ['"120%"', {}, rolling(1, '120%')],
  ['"Recreate"', {}, { strategy: { type: 'Recreate', rollingUpdate: { maxSurge: 1 } } }],
  ['"OnDelete"', {}, { strategy: { type: 'OnDelete' } }],
  ['minReadySeconds: 600', {}, { minReadySeconds: 600 }],
])('the API server refuses: %s', (text, pod, spec = undefined) => {
  expectOnly(findings(api(3, pod, spec)), 'error invalid-spec', text);
});

describe('unknown values', () => {
  const name = unknown('${var.name}');

  test('are one note that names them', () => {
    const workload = api(unknown('${var.count}'), spread(), {}, { labels: { app: name } });
    expectOnly(findings(workload), 'info unknown-value', 'var.name', 'var.count');
  });

  test('match themselves', () => {
    expect(verdicts(api(3, spread(labelled(name)), {}, { labels: { app: name } }))).toEqual([]);
  });

  test('are not mentioned when no rule depends on them', () => {
    expect(verdicts(api(3, spread(), {}, { labels: { app: 'api', version: name } }))).toEqual([]);
  });
});
