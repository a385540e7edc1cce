import { mergeMaps } from '../../terraform/maps';
import type { ConfluentCloud } from '../cluster-props';
import type { ClusterDescription, Component } from '../description';
import type { Values } from '../release-plan';

const INTERNAL: Record<ConfluentCloud['name'], Record<string, string>> = {
  // The first is for the controller built into Kubernetes, the second for the AWS Load Balancer Controller.
  aws: {
    'service.beta.kubernetes.io/aws-load-balancer-internal': 'true',
    'service.beta.kubernetes.io/aws-load-balancer-scheme': 'internal',
  },
  gcp: { 'networking.gke.io/load-balancer-type': 'Internal' },
  azure: { 'service.beta.kubernetes.io/azure-load-balancer-internal': 'true' },
  private: {},
};

export function externalAccess({ cloud }: ClusterDescription, component: Component): Values | undefined {
  if (component.loadBalancer === undefined) return undefined;
  const { domain, prefix, brokerPrefix, internal } = component.loadBalancer;
  const annotations = mergeMaps(component.loadBalancer.annotations, internal ? INTERNAL[cloud?.name ?? 'private'] : {});
  // Left alone, the operator would open the component's own port, which `externalUrls` does not name.
  const port = component.servesTls ? 443 : 80;
  const address = component.kind === 'kafka' ? { bootstrapPrefix: prefix, brokerPrefix } : { prefix, port };
  return { type: 'loadBalancer', loadBalancer: { domain, ...address, annotations } };
}
