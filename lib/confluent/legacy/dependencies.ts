import { hcl } from '../../terraform/expression';
import { isToken } from '../../terraform/tokens';
import { type ClusterDescription, type Component, componentOf } from '../description';
import type { Values } from '../release-plan';
import { kafkaClientTls, loginValues } from './security';

export function zooKeeperValues({ quorum }: ClusterDescription): Values {
  return { endpoint: `${quorum.host}:2181` };
}

/** The `dependencies` of a REST component. The chart wires nothing by itself. */
export function dependencyValues(cluster: ClusterDescription, { kind, options }: Component): Values {
  const kafka = {
    bootstrapEndpoint: cluster.bootstrapServers,
    brokerCount: cluster.kafka.replicas,
    tls: kafkaClientTls(cluster),
  };
  const mds = options.rbacLogin && { authentication: loginValues(options.rbacLogin) };
  const schemaRegistry = restValues(componentOf(cluster, 'schemaRegistry'));
  switch (kind) {
    case 'connect':
      return { kafka, schemaRegistry, mds };
    case 'ksql':
      return { kafka: { ...kafka, brokerEndpoints: brokerEndpoints(cluster.kafka) }, schemaRegistry, mds };
    case 'controlCenter': {
      const ksql = componentOf(cluster, 'ksql');
      return {
        c3KafkaCluster: { ...kafka, zookeeper: zooKeeperValues(cluster) },
        schemaRegistry,
        // The chart has room for one Connect cluster.
        connectCluster: restValues(componentOf(cluster, 'connect') ?? componentOf(cluster, 'replicator')),
        ksql: ksql && { ...restValues(ksql), advertisedUrl: ksql.externalUrl ?? ksql.url },
        mds,
      };
    }
    default:
      return { kafka, mds };
  }
}

function restValues(server: Component | undefined): Values | undefined {
  return server && { enabled: true, url: server.url, tls: server.servesTls ? { enabled: true } : undefined };
}

function brokerEndpoints({ name, host, replicas }: Component): unknown {
  if (isToken(replicas)) return hcl`join(",", formatlist("%s-%d.%s:9071", ${name}, range(${replicas}), ${host}))`;
  return Array.from({ length: replicas }, (_, index) => `${name}-${index}.${host}:9071`).join(',');
}
