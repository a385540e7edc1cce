import { containers } from './containers';

interface WorkloadOptions {
  kind?: string;
  namespace?: string;
  replicas?: unknown;
  labels?: any;
  /** Fields of the pod spec. */
  pod?: object;
  /** Fields of the workload's spec. */
  spec?: object;
}

/** A workload manifest whose selector is its labels, with one container that has requests. */
export function deployment(name: string, options: WorkloadOptions = {}): any {
  const { kind = 'Deployment', namespace, replicas, labels = { app: name }, pod, spec } = options;
  const template = { metadata: { labels }, spec: { containers: containers(), ...pod } };
  const controller = { replicas, selector: { matchLabels: labels }, template, ...spec };
  if (kind === 'Pod') return { apiVersion: 'v1', kind, metadata: { name, namespace, labels }, spec: template.spec };
  return {
    apiVersion: kind.endsWith('Job') ? 'batch/v1' : 'apps/v1',
    kind,
    metadata: { name, namespace },
    spec: kind === 'CronJob' ? { jobTemplate: { spec: controller } } : controller,
  };
}

interface NodeOptions {
  zone?: string;
  labels?: Record<string, string>;
  taints?: object[];
  cpu?: string | number;
  memory?: string;
}

export function node(name: string, { zone, labels, taints, cpu = 4, memory = '16Gi' }: NodeOptions = {}): any {
  const standard = { 'kubernetes.io/hostname': name, 'kubernetes.io/os': 'linux', 'kubernetes.io/arch': 'amd64' };
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels: { ...standard, ...(zone && { 'topology.kubernetes.io/zone': zone }), ...labels } },
    spec: { taints },
    status: { allocatable: { cpu: String(cpu), memory, pods: '110' } },
  };
}

/** `{ a: 2, b: 1 }` gives the nodes a-1, a-2 and b-1. */
export function nodes(zones: Record<string, number>): any[] {
  return Object.entries(zones).flatMap(([zone, size]) =>
    Array.from({ length: size }, (_, index) => node(`${zone}-${index + 1}`, { zone })),
  );
}
