import { type ClusterDescription, type Component, componentOf, metadataServiceUrl } from '../description';
import { KINDS } from '../kinds';
import { secret, valueAt, type Values } from '../release-plan';
import type { ConfluentLogin } from '../security-props';
import { chartKey, unlessEmpty } from './chart';

const AUTHENTICATION_TYPES = { plain: 'plain', mtls: 'tls', none: '' };

export function loginValues(login: ConfluentLogin | undefined): Values | undefined {
  return login && { username: login.username, password: secret(login.password) };
}

/** The part of `global` that the brokers and their clients must agree on. */
export function globalSecurityValues({ security, kafka }: ClusterDescription, { kind }: Component): Values {
  const { sasl, rbac, authorization, authentication } = security;
  const login = { sasl: { plain: loginValues(sasl) } };
  if (kind === 'zookeeper' || authorization === undefined) return login;
  // For ACLs the chart lists the SASL account itself. Clients get no list, since a change to `global` restarts them.
  const listedByChart = !rbac && authentication === 'plain' ? `User:${sasl?.username}` : undefined;
  const superUsers = kind === 'kafka' ? security.superUsers.filter((user) => user !== listedByChart) : undefined;
  return {
    ...login,
    authorization: { [rbac ? 'rbac' : 'simple']: { enabled: true }, superUsers },
    dependencies: rbac && { mds: { endpoint: metadataServiceUrl(kafka), publicKey: rbac.publicKey } },
  };
}

/** How to dial the brokers' in-cluster listener. Clients learn nothing from `kafka.tls`. */
export function kafkaClientTls({ security: { tls, authentication } }: ClusterDescription): Values | undefined {
  return (
    tls && { enabled: true, internal: tls.internal, authentication: { type: AUTHENTICATION_TYPES[authentication] } }
  );
}

/** Whether a component serves TLS or dials something that does: the chart wants its own certificate for both. */
export function usesCertificate(cluster: ClusterDescription, { kind, servesTls }: Component): boolean {
  if (cluster.security.tls === undefined || kind === 'zookeeper') return false;
  return kind === 'kafka' || servesTls || KINDS[kind].uses.some((used) => componentOf(cluster, used)?.servesTls);
}

export function tlsValues(cluster: ClusterDescription, component: Component): Values | undefined {
  const { tls, authentication } = cluster.security;
  const { kind, certificate } = component;
  if (!tls || !certificate || !usesCertificate(cluster, component)) return undefined;
  const pem = {
    fullchain: certificate.fullchain,
    privkey: secret(certificate.privateKey),
    cacerts: certificate.caCertificates,
  };
  if (kind !== 'kafka') {
    const hasPeers = kind === 'schemaRegistry' || kind === 'connect' || kind === 'replicator';
    return { enabled: component.servesTls, internalTLS: hasPeers ? tls.internal : undefined, ...pem };
  }
  return {
    enabled: true,
    internalTLS: tls.internal,
    interbrokerTLS: tls.internal,
    authentication: { type: AUTHENTICATION_TYPES[authentication], principalMappingRules: tls.principalMappingRules },
    ...pem,
  };
}

/** The chart's logins for a REST component: client certificates, and for Control Center also passwords or LDAP. */
export function overrideAddsLogin(component: Component): boolean {
  const block = valueAt(component.options.valuesOverride, chartKey(component));
  const asksForPassword = ['basic', 'ldap'].some((method) => valueAt(block, 'auth', method, 'enabled'));
  return asksForPassword || (component.servesTls && valueAt(block, 'tls', 'authentication', 'type') === 'tls');
}

/** The brokers' further accounts, and their metadata service. */
export function brokerSecurityValues({ security: { sasl, rbac }, kafka }: ClusterDescription): Values {
  const users = (sasl?.users ?? []).map(({ username, password }) => `${username}=${password}`);
  const accounts = { sasl: unlessEmpty({ plain: users.length > 0 ? secret(users) : undefined }) };
  if (!rbac) return accounts;
  const { address, bind, ...configurations } = rbac.ldap;
  const simple = { principal: bind.username, credentials: secret(bind.password) };
  return {
    ...accounts,
    services: {
      restProxy: { authentication: loginValues(kafka.options.rbacLogin) },
      mds: {
        https: kafka.servesTls,
        tokenKeyPair: secret(rbac.tokenKeyPair),
        ldap: { address, authentication: { simple }, configurations },
      },
    },
  };
}
