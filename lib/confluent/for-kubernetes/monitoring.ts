import { type ClusterDescription, type Component, componentOf } from '../description';
import type { Values } from '../release-plan';
import { imageName } from './images';
import { disk } from './storage';
import { serverTls, tlsIf } from './tls';
import { newControlCenterVersion } from './versions';

const PORTS = { prometheus: 9090, alertmanager: 9093 };

/** The way to one of the two servers that run beside the new Control Center. */
export function monitoringClient(cluster: ClusterDescription, server: keyof typeof PORTS): Values | undefined {
  const controlCenter = componentOf(cluster, 'controlCenter');
  if (!controlCenter || newControlCenterVersion(cluster) === undefined) return undefined;
  const encrypted = cluster.security.tls?.internal;
  return { url: `${encrypted ? 'https' : 'http'}://${controlCenter.host}:${PORTS[server]}`, tls: tlsIf(encrypted) };
}

export function monitoringServices(cluster: ClusterDescription, controlCenter: Component): Values | undefined {
  const version = newControlCenterVersion(cluster);
  if (version === undefined) return undefined;
  const service = (name: keyof typeof PORTS): Values => ({
    image: imageName(controlCenter, `confluentinc/cp-enterprise-${name}`, version),
    tls: cluster.security.tls?.internal ? serverTls(cluster, controlCenter) : undefined,
  });
  return {
    prometheus: { ...service('prometheus'), pvc: disk(cluster, controlCenter) },
    alertmanager: service('alertmanager'),
  };
}
