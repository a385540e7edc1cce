import type { ClusterDescription } from '../description';
import type { Values } from '../release-plan';
import { secretRef } from './secret-names';
import { tlsIf } from './tls';

/** A listener of the brokers or of the controllers. */
export function listener({ security, kafka }: ClusterDescription, encrypted = kafka.servesTls): Values {
  const authentication = {
    plain: { type: 'plain', jaasConfig: secretRef(kafka, 'sasl-users') },
    mtls: { type: 'mtls', principalMappingRules: security.tls?.principalMappingRules },
    none: undefined,
  }[security.authentication];
  return { authentication, tls: tlsIf(encrypted) };
}

/** How anything in the cluster reaches the brokers' internal listener. */
export function kafkaClient({ security, kafka, bootstrapServers }: ClusterDescription): Values {
  const authentication = {
    plain: { type: 'plain', jaasConfig: secretRef(kafka, 'sasl-login') },
    mtls: { type: 'mtls' },
    none: undefined,
  }[security.authentication];
  return { bootstrapEndpoint: bootstrapServers, authentication, tls: tlsIf(kafka.servesTls) };
}

/** The same for ZooKeeper and for its clients. It has no SASL/PLAIN; digest is its password mechanism. */
export function zookeeperAuthentication({ security, quorum }: ClusterDescription): Values | undefined {
  return {
    plain: { type: 'digest', jaasConfig: secretRef(quorum, 'digest') },
    mtls: { type: 'mtls' },
    none: undefined,
  }[security.authentication];
}
