import type { ClusterDescription, Component } from '../description';
import { mountValues } from '../overrides';
import { type ReleasePlan, secret, type Values, withOverride } from '../release-plan';
import { affinityValues } from './affinity';
import { chartKey, chartPath, isKafkaOrZooKeeper, providerValues } from './chart';
import { configOverrideValues } from './config-overrides';
import { dependencyValues, zooKeeperValues } from './dependencies';
import { loginPreconditions } from './logins';
import { quantityValues } from './quantities';
import { brokerSecurityValues, globalSecurityValues, kafkaClientTls, tlsValues } from './security';
import { accountOf } from './service-accounts';
import { volumeValues, zoneValues } from './storage';

/** A release has `global` and its own block, and only what it reads of `global`, since any change restarts its pods. */
export function componentRelease(cluster: ClusterDescription, component: Component): ReleasePlan {
  const { kind, name, options, registry, volumeSize } = component;
  const { version, build = '0' } = cluster.platform;
  const platformTag = `${version}.${build}`;
  const { repository, tag = platformTag, initRepository, initTag = platformTag } = options.image ?? {};
  const values = {
    global: {
      provider: { ...providerValues(cluster.cloud, registry), ...zoneValues(cluster, component) },
      storageClassName: volumeSize && cluster.storageClassName,
      initContainer: { image: { repository: initRepository, tag: initTag } },
      ...globalSecurityValues(cluster, component),
    },
    [chartKey(component)]: {
      enabled: true,
      name,
      image: { repository, tag },
      ...podValues(cluster, component),
      license: secret(options.license),
      tls: tlsValues(cluster, component),
      loadBalancer: loadBalancerValues(component),
      ...(kind === 'kafka' && brokerValues(cluster)),
      ...(isKafkaOrZooKeeper(component)
        ? { oneReplicaPerNode: component.oneReplicaPerNode, configOverrides: configOverrideValues(cluster, component) }
        : { dependencies: dependencyValues(cluster, component) }),
    },
  };
  return {
    id: kind,
    name,
    namespace: cluster.namespace,
    chart: { chart: chartPath(cluster.operator) },
    values: withOverride(values, options.valuesOverride),
    // Every release that logs in comes after the brokers', so once is enough.
    preconditions: kind === 'kafka' ? loginPreconditions(cluster) : undefined,
  };
}

function podValues(cluster: ClusterDescription, component: Component): Values {
  const { kind, options, resources } = component;
  return {
    replicas: kind === 'controlCenter' ? undefined : component.replicas,
    resources: { requests: quantityValues(resources.requests), limits: quantityValues(resources.limits) },
    jvmConfig: { heapSize: component.heapSize },
    volume: volumeValues(component),
    storageClassName: options.storageClassName,
    serviceAccountName: accountOf(component),
    podAnnotations: options.podAnnotations,
    mountedSecrets: mountValues(component),
    affinity: affinityValues(cluster, component),
  };
}

function brokerValues(cluster: ClusterDescription): Values {
  return {
    // Left to itself, the operator takes any ZooKeeper in the namespace.
    zookeeper: zooKeeperValues(cluster),
    metricReporter: { enabled: true, bootstrapEndpoint: cluster.bootstrapServers, tls: kafkaClientTls(cluster) },
    ...brokerSecurityValues(cluster),
  };
}

function loadBalancerValues({ kind, loadBalancer }: Component): Values | undefined {
  if (loadBalancer === undefined) return undefined;
  const { domain, internal, annotations, prefix, brokerPrefix } = loadBalancer;
  const prefixes = kind === 'kafka' ? { bootstrapPrefix: prefix, brokerPrefix } : { prefix };
  return { enabled: true, type: internal ? 'internal' : 'external', domain, ...prefixes, annotations };
}
