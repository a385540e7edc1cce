import { ConfluentCluster, ConfluentOperator } from '../../lib';
import { newStack } from '../support/synth';
import { certificate, CHART, legacyCluster, rbac, REST, secretOf } from './legacy-clusters';
import { resolvedValues, valuesOf } from './legacy-support';

// One test for each example in "Configure Confluent Operator and Confluent Platform", in its order.

const ALL = Object.fromEntries(REST.map((kind) => [kind, {}]));

test('the LDAP login, whose commas need no escaping', () => {
  const { kafka } = valuesOf((stack) => ({
    rbac: rbac(stack),
    kafka: { rbacLogin: { username: 'kafka', password: secretOf(stack, 'rest') } },
  }));
  expect(kafka.kafka.services.mds.ldap.authentication).toEqual({
    simple: { principal: 'cn=mds,dc=test,dc=com', credentials: '${var.bind}' },
  });
});

test('region and zones, with the storage that the zones need', () => {
  const zones = ['us-central1-a', 'us-central1-b'];
  const { operator, kafka } = valuesOf({ cloud: { name: 'gcp', region: 'us-central1', zones } });
  expect(operator.global.provider).toMatchObject({ name: 'gcp', region: 'us-central1' });
  expect(kafka.global.provider).toMatchObject({
    kubernetes: { deployment: { zones } },
    storage: { provisioner: 'kubernetes.io/gce-pd', reclaimPolicy: 'Retain' },
  });
});

test('the storage class', () => {
  const { kafka, ksql } = valuesOf({ storageClassName: 'fast', ksql: { storageClassName: 'local' } });
  expect([kafka.global.storageClassName, ksql.ksql.storageClassName]).toEqual(['fast', 'local']);
});

test('the four licences', () => {
  const licensed = Object.fromEntries(['kafka', 'controlCenter', 'schemaRegistry'].map((k) => [k, { license: k }]));
  expect(valuesOf(licensed, { license: 'operator' })).toMatchObject({
    operator: { operator: { licenseKey: 'operator' } },
    kafka: { kafka: { license: 'kafka' } },
    controlCenter: { controlcenter: { license: 'controlCenter' } },
    schemaRegistry: { schemaregistry: { license: 'schemaRegistry' } },
  });
});

test.each([
  ['6.0.1', '6.0.1.0'],
  ['6.0.1.2', '6.0.1.2'],
])('platform %s tags the component and its init container, but not the operator', (platformVersion, tag) => {
  const { kafka, operator } = valuesOf({ platformVersion });
  expect(kafka).toMatchObject({ global: { initContainer: { image: { tag } } }, kafka: { image: { tag } } });
  expect(operator.operator.image).toBeUndefined();
});

describe('a custom registry', () => {
  const registry = { host: 'registry.example.com', credentials: { username: 'ci', password: 'made-up' } };
  const imagePullSecrets = [{ name: 'kafka-cluster-registry' }];

  test('is spelt out when there is none, since the chart has no default', () => {
    for (const release of ['operator', 'kafka']) {
      expect(valuesOf()[release].global.provider.registry).toEqual({
        fqdn: 'docker.io',
        credential: { required: false },
      });
    }
  });

  test('with a login', () => {
    const { operator, kafka } = valuesOf({ registry });
    const credential = { required: true, ...registry.credentials };
    expect(operator.global.provider.registry).toEqual({ fqdn: registry.host, credential });
    expect(kafka.global.provider.registry).toEqual({ fqdn: registry.host, credential: { required: false } });
  });

  test('scenario 1: an account of our own stands in for the patched default one', () => {
    const { support, kafka } = valuesOf({ registry });
    expect(support.objects.kafkaAccount).toMatchObject({ metadata: { name: 'kafka-pods' }, imagePullSecrets });
    expect(kafka.kafka.serviceAccountName).toBe('kafka-pods');
  });

  test('scenario 2: named accounts', () => {
    const { support } = valuesOf({ registry, connect: { serviceAccount: { name: 'workers' } } });
    expect(support.objects.connectAccount).toMatchObject({ metadata: { name: 'workers' }, imagePullSecrets });
  });

  test("scenario 3: a Secret in each namespace other than the operator's", () => {
    const stack = newStack();
    const operator = ConfluentOperator.legacy({ chart: CHART, namespace: 'operator' });
    for (const namespace of ['red', 'blue']) {
      const cluster = legacyCluster(stack, { namespace, operator, registry }, {}, namespace);
      expect(cluster.releases.support!.namespaceInput).toBe(namespace);
      expect(Object.keys(resolvedValues(cluster).support.secrets)).toEqual(['kafka-cluster-registry']);
    }
  });

  test('for one component, with the host in fqdn only', () => {
    const image = { registry, repository: 'acme/connect', tag: '2', initRepository: 'acme/init', initTag: '3' };
    const { connect, kafka, support } = valuesOf({ connect: { name: 'connect', image } });
    expect(connect).toMatchObject({
      global: {
        provider: { registry: { fqdn: registry.host } },
        initContainer: { image: { repository: 'acme/init', tag: '3' } },
      },
      connect: { name: 'connect', image: { repository: 'acme/connect', tag: '2' }, serviceAccountName: 'connect-pods' },
    });
    expect(support.objects.connectAccount.imagePullSecrets).toEqual([{ name: 'connect-registry' }]);
    expect(kafka.global.provider.registry.fqdn).toBe('docker.io');
    expect(kafka.kafka.serviceAccountName).toBeUndefined();
  });
});

test.each([
  [{}, { namespaced: false, installClusterResources: true }],
  [{ scope: 'namespace' as const }, { namespaced: true }],
  [{ createRoles: false }, { namespaced: false, installClusterResources: false }],
])('the operator with %j, after its CRDs', (options, expected) => {
  const values = valuesOf({}, options);
  expect(values.operator.operator).toMatchObject(expected);
  expect(Object.keys(values).slice(0, 2)).toEqual(['crds', 'operator']);
});

test("each release enables its own subchart, by the chart's key", () => {
  const { crds, ...releases } = valuesOf(ALL);
  expect(Object.keys(crds)).toEqual(['sharedObjects']);
  expect(Object.keys(releases)).toEqual(['operator', 'zookeeper', 'kafka', ...REST]);
  for (const [id, values] of Object.entries(releases)) {
    expect(values).toEqual({
      global: expect.anything(),
      [id.toLowerCase()]: expect.objectContaining({ enabled: true }),
    });
  }
});

test('memory and CPU, with a heap that fits', () => {
  const resources = { requests: { cpu: '200m', memory: '1Gi' } };
  const kafka = { name: 'kafka', replicas: 3, resources };
  expect(valuesOf({ kafka }).kafka.kafka).toMatchObject({ ...kafka, jvmConfig: { heapSize: '512M' } });
});

test.each(['kafka', 'zookeeper'])('overrides on %s', (kind) => {
  const jvm = ['-XX:MaxGCPauseMillis=30'];
  const server = { 'auto.create.topics.enable': 'true' };
  const values = valuesOf({
    [kind]: { configOverrides: { server, jvm, log4j: { 'log4j.rootLogger': 'DEBUG, stdout' } } },
  });
  expect(values[kind][kind].configOverrides).toEqual({
    server: ['auto.create.topics.enable=true'],
    jvm,
    log4j: ['log4j.rootLogger=DEBUG, stdout'],
  });
});

test('the inter-broker protocol, as a list', () => {
  expect(valuesOf({ kafka: { interBrokerProtocolVersion: '2.4' } }).kafka.kafka.configOverrides).toEqual({
    server: ['inter.broker.protocol.version=2.4', 'log.message.format.version=2.4'],
  });
});

describe('schema validation', () => {
  const props = { kafka: { schemaValidation: true }, schemaRegistry: {} };

  test('over HTTP', () => {
    expect(valuesOf(props).kafka.kafka.configOverrides.server).toEqual([
      'confluent.schema.registry.url=http://schemaregistry.operator.svc.cluster.local:8081',
    ]);
  });

  test('over HTTPS, not through the unencrypted port 9081', () => {
    const { kafka } = valuesOf((stack) => ({ ...props, tls: { certificate: certificate(stack) } }));
    expect(kafka.kafka.configOverrides.server).toEqual([
      'confluent.schema.registry.url=https://schemaregistry.operator.svc.cluster.local:8081',
      'confluent.ssl.truststore.location=/tmp/truststore.jks',
      'confluent.ssl.truststore.password=${file:/mnt/secrets/jksPassword.txt:jksPassword}',
    ]);
  });
});

test('an existing service account', () => {
  const values = valuesOf({ kafka: { serviceAccount: { name: 'brokers', create: false } } });
  expect(values.kafka.kafka.serviceAccountName).toBe('brokers');
  expect(values.support).toBeUndefined();
});

test('a mounted secret with a path, on any component', () => {
  const { connect } = valuesOf({
    connect: { mountedSecrets: [{ secretName: 'my-secret-aws', items: { credentials: 'aws/creds' } }] },
  });
  expect(connect.connect.mountedSecrets).toEqual([
    { secretRef: 'my-secret-aws', keyItems: [{ key: 'credentials', path: 'aws/creds' }] },
  ]);
});

test('overrides that read a mounted secret', () => {
  const from = (property: string) => ConfluentCluster.secretReference('example-secret', 'my_credentials', property);
  const server = { 'kafka.some.user': from('username'), 'kafka.some.password': from('password') };
  const { kafka } = valuesOf({
    kafka: { configOverrides: { server }, mountedSecrets: [{ secretName: 'example-secret' }] },
  });
  expect(kafka.kafka.mountedSecrets).toEqual([{ secretRef: 'example-secret' }]);
  expect(kafka.kafka.configOverrides.server).toEqual([
    'kafka.some.user=${file:/mnt/secrets/example-secret/my_credentials:username}',
    'kafka.some.password=${file:/mnt/secrets/example-secret/my_credentials:password}',
  ]);
});

test('pod annotations', () => {
  const list = '[{"labels": {"key": "value"}},{"key1": "value1"}]';
  const zookeeper = { podAnnotations: { string: 'value', number: '1', boolean: 'true', list } };
  const kafka = { podAnnotations: { key1: 'value1', key2: 'value2' } };
  const controlCenter = { podAnnotations: { key1: 'value3', key2: 'value4' } };
  expect(valuesOf({ zookeeper, kafka, controlCenter })).toMatchObject({
    zookeeper: { zookeeper },
    kafka: { kafka },
    controlCenter: { controlcenter: controlCenter },
  });
});

test('node affinity, under its component', () => {
  const zone = { key: 'failure-domain.beta.kubernetes.io/zone', values: ['us-central1-a'] };
  const { kafka, ksql } = valuesOf({
    kafka: { nodeAffinity: { preferred: [{ requirements: [zone] }] } },
    ksql: { nodeAffinity: { required: [zone] } },
  });
  expect(kafka.kafka.affinity).toEqual({ nodeAffinity: { ...zone, rule: 'PREFERRED' } });
  expect(ksql.ksql.affinity).toEqual({ nodeAffinity: { ...zone, rule: 'REQUIRED' } });
});

test('a pod term with every field', () => {
  const term = { key: 'namespace', values: ['operator'], namespaces: ['operator'] };
  const { connect } = valuesOf({
    connect: { podAffinity: { preferred: [{ ...term, topologyKey: 'rack', weight: 7 }] } },
  });
  expect(connect.connect.affinity).toEqual({
    podAffinity: { rule: 'PREFERRED', terms: [{ ...term, topologyKey: { key: 'rack' }, weight: { weight: 7 } }] },
  });
});

test('away from ZooKeeper', () => {
  const { kafka } = valuesOf({
    kafka: { oneReplicaPerNode: false, podAntiAffinity: { required: [{ component: 'zookeeper' }] } },
  });
  expect(kafka.kafka.affinity).toEqual({
    podAntiAffinity: { rule: 'REQUIRED', terms: [{ key: 'type', values: ['zookeeper'] }] },
  });
});

test('several ZooKeeper replicas on a node', () => {
  const { zookeeper, kafka } = valuesOf({ zookeeper: { oneReplicaPerNode: false } });
  expect([zookeeper.zookeeper.oneReplicaPerNode, kafka.kafka.oneReplicaPerNode]).toEqual([false, true]);
});
