import type { ClusterDescription, Component } from '../description';
import type { Values } from '../release-plan';

const GROUP = 'rbac.authorization.k8s.io';

export function isRackAware({ kafka, zones }: ClusterDescription): boolean {
  return kafka.options.rackAwareness ?? zones.length > 1;
}

/** The brokers get an account of their own for the role, which on `default` would reach every pod in the namespace. */
export function serviceAccountName(
  cluster: ClusterDescription,
  { kind, name, options }: Component,
): string | undefined {
  return options.serviceAccount?.name ?? (kind === 'kafka' && isRackAware(cluster) ? name : undefined);
}

/** Lets a broker's init container find its node and read the zone label. The operator's chart has no such role. */
export function rackRole(cluster: ClusterDescription): Record<string, Values> {
  const { namespace, kafka, operator } = cluster;
  if (!isRackAware(cluster) || !operator.createRoles) return {};
  const name = `${namespace}.${kafka.name}.racks`;
  const common = { apiVersion: `${GROUP}/v1`, metadata: { name } };
  return {
    rackRole: {
      ...common,
      kind: 'ClusterRole',
      rules: [{ apiGroups: [''], resources: ['nodes', 'pods'], verbs: ['get', 'list'] }],
    },
    rackRoleBinding: {
      ...common,
      kind: 'ClusterRoleBinding',
      roleRef: { apiGroup: GROUP, kind: 'ClusterRole', name },
      subjects: [{ kind: 'ServiceAccount', name: serviceAccountName(cluster, kafka), namespace }],
    },
  };
}
