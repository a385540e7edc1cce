import { type TerraformStack, TerraformVariable } from 'cdktf';
import {
  ConfluentCluster,
  type ConfluentClusterProps,
  type ConfluentLegacyOptions,
  ConfluentOperator,
} from '../../lib';

export const pem = (label: string, body: string) => `-----BEGIN ${label}-----\n${body}\nAA==\n-----END ${label}-----\n`;

/** A sensitive variable, declared on first use. */
export function secretOf(stack: TerraformStack, name: string): string {
  const existing = stack.node.tryFindChild(name) as TerraformVariable | undefined;
  return (existing ?? new TerraformVariable(stack, name, { type: 'string', sensitive: true })).stringValue;
}

export const CHART = '/bundle/helm/confluent-operator';
export const ZONES = ['eu-central-1a', 'eu-central-1b', 'eu-central-1c'];
export const REST = ['schemaRegistry', 'connect', 'replicator', 'ksql', 'controlCenter'] as const;

export function legacyCluster(
  stack: TerraformStack,
  props: Partial<ConfluentClusterProps> = {},
  operator: Partial<ConfluentLegacyOptions> = {},
  id = 'events',
): ConfluentCluster {
  return new ConfluentCluster(stack, id, {
    namespace: 'operator',
    operator: ConfluentOperator.legacy({ chart: CHART, ...operator }),
    platformVersion: '6.1.0',
    sasl: { username: 'platform', password: secretOf(stack, 'sasl') },
    ...props,
  });
}

export function certificate(stack: TerraformStack, name = 'shared') {
  const [fullchain, caCertificates] = [pem('CERTIFICATE', name), pem('CERTIFICATE', 'authority')];
  return { fullchain, caCertificates, privateKey: secretOf(stack, `${name}_key`) };
}

export function rbac(stack: TerraformStack) {
  return {
    superUsers: ['User:admin'],
    tokenKeyPair: secretOf(stack, 'token_key'),
    publicKey: pem('PUBLIC KEY', 'token'),
    ldap: {
      address: 'ldaps://ldap.example.com:636',
      bind: { username: 'cn=mds,dc=test,dc=com', password: secretOf(stack, 'bind') },
      userSearchBase: 'ou=people,dc=test,dc=com',
      groupSearchBase: 'ou=groups,dc=test,dc=com',
      groupMemberAttributePattern: 'cn=(.*),dc=test,dc=com',
    },
  };
}

export function minimal(stack: TerraformStack, chart = CHART): ConfluentCluster {
  return legacyCluster(stack, {}, { chart });
}

export function full(stack: TerraformStack, chart = CHART): ConfluentCluster {
  const license = secretOf(stack, 'license');
  const login = (name: string) => ({ username: name, password: secretOf(stack, name) });
  const props: Partial<ConfluentClusterProps> = {
    platformVersion: '6.0.1',
    cloud: { name: 'aws', region: 'eu-central-1', zones: ZONES },
    registry: { host: 'registry.example.com/mirror', credentials: login('mirror') },
    sasl: { username: 'platform', password: secretOf(stack, 'sasl'), users: [login('app'), login('audit')] },
    acls: { superUsers: ['User:admin'] },
    zookeeper: {
      replicas: 5,
      volumeSize: '20Gi',
      logVolumeSize: '1.5Gi',
      configOverrides: { server: { maxClientCnxns: '100' }, log4j: { 'log4j.rootLogger': 'DEBUG, stdout' } },
      podAffinity: { required: [{ key: 'tier', values: ['data'], namespaces: ['shop'] }] },
    },
    kafka: {
      license,
      replicas: 4,
      resources: { requests: { cpu: '1', memory: '1.5Gi' }, limits: { cpu: '2', memory: '2.5Gi' } },
      volumeSize: '0.5Ti',
      interBrokerProtocolVersion: '2.4',
      schemaValidation: true,
      mountedSecrets: [{ secretName: 'keys', items: { credentials: 'aws/creds' } }],
      configOverrides: {
        server: {
          'some.user': ConfluentCluster.secretReference('keys', 'aws/creds', 'user'),
          'some.list': 'a,"b",%{c},\\d',
          'some.password': secretOf(stack, 'override'),
        },
        jvm: ['-XX:MaxGCPauseMillis=30'],
      },
      podAnnotations: { build: '12345678', list: '[{"a": "b"}]' },
      serviceAccount: { name: 'brokers', annotations: { team: 'data' } },
      nodeAffinity: { required: [{ key: 'pool', values: ['streaming'] }] },
      oneReplicaPerNode: false,
      podAntiAffinity: {
        preferred: [{ component: 'connect', topologyKey: 'topology.kubernetes.io/zone', weight: 50 }],
      },
      loadBalancer: {
        domain: 'example.com',
        prefix: 'boot',
        brokerPrefix: 'k',
        internal: true,
        annotations: { a: '1' },
      },
      valuesOverride: { kafka: { terminationGracePeriodSeconds: 300 } },
    },
    schemaRegistry: { license, replicas: 3, podAntiAffinity: { required: [{ component: 'schemaRegistry' }] } },
    connect: {
      image: {
        registry: { host: 'plugins.example.com', credentials: login('plugins') },
        repository: 'acme/connect',
        tag: '6.0',
        initRepository: 'acme/init',
        initTag: '7',
      },
      mountedSecrets: [{ secretName: 'keys' }],
      podAnnotations: { build: '12345678' },
    },
    replicator: { heapSize: '3G', nodeAffinity: { preferred: [{ requirements: [{ key: 'pool', values: ['1'] }] }] } },
    ksql: { volumeSize: '5Gi', loadBalancer: { domain: 'example.com', prefix: 'sql' } },
    controlCenter: { license, volumeSize: '30Gi', loadBalancer: { domain: 'example.com', internal: true } },
  };
  const resources = { requests: { memory: '1Gi' } };
  return legacyCluster(stack, props, { chart, license, namespace: 'operators', imageTag: '0.419.0', resources });
}

export function secured(stack: TerraformStack, chart = CHART): ConfluentCluster {
  const user = (name: string) => ({ rbacLogin: { username: name, password: secretOf(stack, `ldap_${name}`) } });
  const props: Partial<ConfluentClusterProps> = {
    namePrefix: 'safe',
    storageClassName: 'fast',
    tls: { certificate: certificate(stack), principalMappingRules: ['RULE:^CN=([^,]+).*$/$1/'] },
    authentication: 'mtls',
    rbac: rbac(stack),
    kafka: {
      ...user('kafka'),
      certificate: certificate(stack, 'broker'),
      schemaValidation: true,
      loadBalancer: { domain: 'example.com' },
    },
    schemaRegistry: { ...user('sr'), license: secretOf(stack, 'license') },
    connect: user('connect'),
    replicator: user('replicator'),
    ksql: { ...user('ksql'), storageClassName: 'local' },
    controlCenter: { ...user('c3'), loadBalancer: { domain: 'example.com' } },
  };
  return legacyCluster(stack, props, { chart, scope: 'namespace' });
}
