import type { Api } from './api';

export const ZONE_LABEL = 'topology.kubernetes.io/zone';

/** Where the harness keeps its own pods, which tests never see. */
export const PROBE_NAMESPACE = 'lab-probe';

export interface Pod {
  name: string;
  namespace: string;
  /** Undefined until the scheduler has bound the pod. */
  node: string | undefined;
  zone: string | undefined;
  ready: boolean;
  labels: Record<string, string>;
  raw: any;
}

export interface PodFilter {
  /** Every namespace if left out. */
  namespace?: string;
  labels?: Record<string, string>;
}

export const podPath = (pod: any) => `/api/v1/namespaces/${pod.metadata.namespace}/pods/${pod.metadata.name}`;
export const isProbe = (object: any) => object.metadata.namespace === PROBE_NAMESPACE;
export const isTerminating = (pod: any) => pod.metadata.deletionTimestamp !== undefined;
export const condition = (pod: any, type: string) => pod.status.conditions?.find((each: any) => each.type === type);
export const isReady = (pod: any) => condition(pod, 'Ready')?.status === 'True';

export const podsOnNode = (api: Api, node: string) => api.list(`/api/v1/pods?fieldSelector=spec.nodeName=${node}`);

export function matches(pod: any, { namespace, labels = {} }: PodFilter): boolean {
  return (
    (namespace === undefined || pod.metadata.namespace === namespace) &&
    Object.entries(labels).every(([key, value]) => pod.metadata.labels?.[key] === value)
  );
}

export function describePod(raw: any, nodes: any[]): Pod {
  const node = nodes.find((each) => each.metadata.name === raw.spec.nodeName);
  return {
    name: raw.metadata.name,
    namespace: raw.metadata.namespace,
    node: raw.spec.nodeName,
    zone: node?.metadata.labels?.[ZONE_LABEL],
    ready: isReady(raw),
    labels: raw.metadata.labels ?? {},
    raw,
  };
}

export interface Placement {
  /** Pods per zone, for every zone that has a Node. */
  zones: Record<string, number>;
  /** Pods per node, for the nodes that have any. */
  nodes: Record<string, number>;
  /** Pods without a node. */
  pending: number;
  ready: number;
}

export function countPlacement(pods: Pod[], nodes: any[]): Placement {
  const placement: Placement = { zones: {}, nodes: {}, pending: 0, ready: 0 };
  for (const zone of nodes.map((node) => node.metadata.labels?.[ZONE_LABEL])) {
    if (zone !== undefined) placement.zones[zone] = pods.filter((pod) => pod.zone === zone).length;
  }
  for (const { node, ready } of pods) {
    if (node === undefined) placement.pending++;
    else placement.nodes[node] = (placement.nodes[node] ?? 0) + 1;
    if (ready) placement.ready++;
  }
  return placement;
}
