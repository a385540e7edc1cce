import { disruptionRules } from '../../lib/checks/rules/disruption';
import { unknown } from '../../lib/model/unknown';
import { deployment } from '../support/manifests';
import { autoscaler, casesFor, object, onHost } from './fault-cases';

const { fault, gives } = casesFor(disruptionRules);

const budget = (spec: object, name = 'api', apiVersion = 'policy/v1') =>
  object(apiVersion, 'PodDisruptionBudget', name, { spec: { selector: { matchLabels: { app: 'api' } }, ...spec } });
const api = (replicas: unknown, pod: object = {}) => deployment('api', { replicas: replicas as number, pod });
const one = budget({ maxUnavailable: 1 });

describe('budgets', () => {
  const blocks = 'error budget-blocks-drains';
  const mended = [api(3), one];
  fault('the minimum equals the replicas', {
    faulty: [api(3), budget({ minAvailable: 3 })],
    mended,
    gives: blocks,
    says: 'Set maxUnavailable: 1 instead of minAvailable',
  });
  fault('a percentage rounds up to every pod', {
    faulty: [api(3), budget({ minAvailable: '67%' })],
    mended: [api(3), budget({ minAvailable: '66%' })],
    gives: blocks,
    says: 'rounds up',
  });
  fault('no pod may be unavailable', {
    faulty: [api(3), budget({ maxUnavailable: 0 })],
    mended: [api(3), budget({ maxUnavailable: '1%' })],
    gives: blocks,
    says: 'maxUnavailable: 0',
  });
  fault('there is no limit', { faulty: [api(3), budget({})], mended, gives: blocks, says: 'no limit' });
  fault("the minimum equals the autoscaler's", {
    faulty: [api(3), autoscaler('api', 1), budget({ minAvailable: 1 })],
    mended: [api(3), autoscaler('api', 2), budget({ minAvailable: 1 })],
    gives: 'warning budget-blocks-drains',
    says: "autoscaler's minimum",
  });
  const held = api(2, { affinity: { podAffinity: onHost('api') } });
  fault('replicas held on one node cannot leave one by one', {
    faulty: [held, one],
    mended: [held, budget({ maxUnavailable: '100%' })],
    gives: blocks,
    says: 'held on one node',
  });
  fault('both limits are set', {
    faulty: [api(3), budget({ minAvailable: 3, maxUnavailable: 1 })],
    mended,
    gives: 'error budget-invalid',
    says: 'only one of the two',
  });
  fault('two budgets select one pod', {
    faulty: [...mended, budget({ maxUnavailable: 2 }, 'other')],
    mended,
    gives: 'error budgets-overlap',
    says: 'other',
  });
  const job = (app: string) => deployment('migrate', { kind: 'Job', labels: { app } });
  fault("a Job's pods fall under the budget", {
    faulty: [...mended, job('api')],
    mended: [...mended, job('migrate')],
    gives: 'warning budget-without-scale',
    says: 'migrate',
  });
  fault('the selector matches nothing', {
    faulty: [deployment('api', { labels: { app: 'web' } }), one],
    mended,
    gives: 'warning budget-selects-nothing',
    says: 'app=web',
  });
  fault('the budget is in another namespace', {
    faulty: [deployment('api', { namespace: 'shop' }), one],
    mended,
    gives: 'warning budget-selects-nothing',
    says: 'namespace: "shop"',
  });
  fault('the API version is retired', {
    faulty: [api(3), budget({ maxUnavailable: 1 }, 'api', 'policy/v1beta1')],
    mended,
    gives: 'warning retired-api-version',
    says: '1.25',
  });
  gives('a budget alone may be for pods from elsewhere', [one], ['info budget-selects-nothing']);
  gives(
    'an unknown limit is reported as unknown',
    [api(3), budget({ minAvailable: unknown('${var.n}') })],
    ['info budget-blocks-drains'],
  );
  gives(
    'unknown replicas leave a minimum open',
    [api(unknown('${var.n}')), budget({ minAvailable: 2 })],
    ['info budget-blocks-drains'],
  );
  gives('one unavailable pod suits any replicas', [api(unknown('${var.n}')), one], []);
  gives('no replicas block nothing', [api(0), budget({ minAvailable: 1 })], []);
  gives(
    'the replicas of several workloads add up',
    [
      api(1),
      deployment('canary', { replicas: 1, labels: { app: 'api', track: 'canary' } }),
      budget({ minAvailable: 1 }),
    ],
    [],
  );
});

describe('eviction settings', () => {
  const SAFE = 'cluster-autoscaler.kubernetes.io/safe-to-evict';
  const KEEP = 'karpenter.sh/do-not-disrupt';
  const annotated = (annotations: object, replicas = 2) => [
    deployment('api', {
      replicas,
      spec: {
        template: { metadata: { labels: { app: 'api' }, annotations }, spec: { containers: [{ name: 'api' }] } },
      },
    }),
  ];
  const ignored = { mended: annotated({ [SAFE]: 'false', [KEEP]: 'true' }), gives: 'warning eviction-setting-ignored' };
  fault('the annotation is on the workload', {
    ...ignored,
    faulty: [{ ...api(2), metadata: { name: 'api', annotations: { [SAFE]: 'false' } } }],
    says: 'Deployment itself',
  });
  fault('the annotation is a label', {
    ...ignored,
    faulty: [deployment('api', { labels: { [KEEP]: 'true' } })],
    says: 'is a label',
  });
  fault('the key is misspelt', {
    ...ignored,
    faulty: annotated({ 'cluster-autoscaler.kubernetes.io/safe-to-evicts': 'false' }),
    says: 'is not spelt',
  });
  fault('the key is retired', { ...ignored, faulty: annotated({ 'karpenter.sh/do-not-evict': 'true' }), says: KEEP });
  fault('the value is not exact', { ...ignored, faulty: annotated({ [SAFE]: 'False' }), says: `"${SAFE}": "false"` });
  fault('the two annotations disagree', {
    ...ignored,
    faulty: annotated({ [SAFE]: 'true', [KEEP]: 'true' }),
    says: 'Cluster Autoscaler will evict',
  });
  fault('an annotation does not keep a lone pod up', {
    ...ignored,
    faulty: annotated({ [KEEP]: 'true' }, 1),
    gives: 'info eviction-not-prevented',
    says: 'only Karpenter',
  });
  gives(
    'related keys and unknown values pass',
    annotated({ [`${SAFE}-local-volumes`]: 'tmp', [KEEP]: unknown('${var.keep}') }),
    [],
  );
});

describe('peer discovery', () => {
  const set = (podManagementPolicy: string, containerPort = 26257) =>
    deployment('db', {
      kind: 'StatefulSet',
      replicas: 3,
      spec: { serviceName: 'db', podManagementPolicy },
      pod: {
        containers: [
          { name: 'db', ports: [{ containerPort }], readinessProbe: { tcpSocket: { port: containerPort } } },
        ],
      },
    });
  const service = (publishNotReadyAddresses: unknown, clusterIP = 'None', name = 'db') =>
    object('v1', 'Service', name, { spec: { clusterIP, publishNotReadyAddresses, selector: { app: 'db' } } });
  const blocked = { mended: [set('Parallel'), service(true)], gives: 'warning readiness-blocks-peers' };
  fault('the second pod waits for a first that needs it', {
    ...blocked,
    faulty: [set('OrderedReady'), service(true)],
    says: 'podManagementPolicy: "Parallel"',
  });
  fault('the Service hides pods that are not ready', {
    ...blocked,
    faulty: [set('Parallel'), service(false)],
    says: 'publishNotReadyAddresses: true',
  });
  fault('the Service is not headless', {
    ...blocked,
    faulty: [set('Parallel'), service(true, '')],
    gives: 'warning peer-service-missing',
    says: 'is not headless',
  });
  gives('an ordinary StatefulSet passes', [set('OrderedReady', 5432), service(false)], []);
  gives(
    'half a cure with no sign of peers is only noted',
    [set('Parallel', 8080), service(false)],
    ['info readiness-blocks-peers'],
  );
  gives(
    'another headless Service may list the peers',
    [set('Parallel'), service(false), service(true, 'None', 'members')],
    [],
  );
  gives('an unknown setting is no fault', [set('Parallel'), service(unknown('${var.publish}'))], []);
  gives('the Service may be in another file', [set('Parallel')], ['info peer-service-missing']);
});
