import { COMPUTE_TYPE, FARGATE_PROFILE_LABEL, FARGATE_ZONE_LABEL, TEMPLATE_HASH_LABEL } from '../model/well-known';
import { HIDDEN, type KeysOf, type PropCheck, show } from '../terraform/prop-check';
import { isToken } from '../terraform/tokens';

/** Amounts of CPU and memory for CoreDNS. */
export interface CoreDnsQuantities {
  /**
   * Cores, such as `'250m'`.
   * @default - the add-on's own
   */
  readonly cpu?: string;

  /**
   * Bytes, such as `'256M'`.
   * @default - the add-on's own
   */
  readonly memory?: string;
}

/** The resources of each CoreDNS pod. */
export interface CoreDnsResources {
  /**
   * What Fargate sizes and bills the pod by.
   * @default - the add-on's own: 100m of CPU and 70Mi of memory
   */
  readonly requests?: CoreDnsQuantities;

  /**
   * The most that the container may use.
   * @default - the add-on's own: 170Mi of memory
   */
  readonly limits?: CoreDnsQuantities;
}

const RESOURCE_KEYS: KeysOf<CoreDnsResources> = { requests: true, limits: true };
const QUANTITY_KEYS: KeysOf<CoreDnsQuantities> = { cpu: true, memory: true };
const STOCK: Required<CoreDnsResources> = { requests: { cpu: '100m', memory: '70Mi' }, limits: { memory: '170Mi' } };

export function checkResources(check: PropCheck, resources: CoreDnsResources | undefined): void {
  check.options('resources', resources, RESOURCE_KEYS);
  for (const side of ['requests', 'limits'] as const) {
    check.options(`resources.${side}`, resources?.[side], QUANTITY_KEYS);
    check.textEntries(`resources.${side}`, withoutUndefined(resources?.[side]));
  }
  for (const kind of ['cpu', 'memory'] as const) {
    const [requestProp, limitProp] = [`resources.requests.${kind}`, `resources.limits.${kind}`];
    const request = resources?.requests?.[kind] ?? STOCK.requests[kind];
    const limit = resources?.limits?.[kind] ?? STOCK.limits[kind];
    if ((check.quantity(requestProp, request) ?? 0) <= (check.quantity(limitProp, limit) ?? Infinity)) continue;
    const fix = "Set both, with the limit at or above the request: one that is left out keeps the add-on's default.";
    check.fail(requestProp, request, `is above ${limitProp} (${show(limit)})`, fix);
  }
}

function withoutUndefined(map: object | undefined): object {
  return Object.fromEntries(Object.entries(map ?? {}).filter(([, value]) => value !== undefined));
}

const PROBED_PLUGINS = [
  { plugin: 'ready', port: '8181', probe: 'readiness' },
  { plugin: 'health', port: '8080', probe: 'liveness' },
];

/** Every zone reloads the one Corefile, so one that fails the probes takes all of DNS down together. */
export function checkCorefile(check: PropCheck, corefile: string | undefined): void {
  if (corefile === undefined || isToken(corefile)) return;
  if (typeof corefile !== 'string') check.fail('corefile', HIDDEN, 'must be a string', "Pass the file's text.");
  const lines = corefile.split('\n').map((line) => line.replace(/#.*/, '').trim().split(/\s+/));
  for (const { plugin, port, probe } of PROBED_PLUGINS) {
    // The kubelet probes the pod's IP, so a loopback address does not answer it.
    const listening = lines.filter(
      ([word, address = '']) => word === plugin && !/^(localhost|127\.|\[::1\])/.test(address),
    );
    const ports = listening.map(([, address]) => /:(\d+)$/.exec(address ?? '')?.[1]);
    if (ports.some((each) => (each ?? port) === port)) continue;
    const problem = `has no "${plugin}" plugin on port ${port}, so every pod would fail its ${probe} probe`;
    check.fail('corefile', HIDDEN, problem, `Add a line "${plugin}" to a server block.`);
  }
}

const RESERVED_LABELS = [
  FARGATE_ZONE_LABEL,
  FARGATE_PROFILE_LABEL,
  TEMPLATE_HASH_LABEL,
  'k8s-app',
  'eks.amazonaws.com/component',
];

export function checkPodMetadata(check: PropCheck, labels: unknown, annotations: unknown): void {
  check.labels('podLabels', labels);
  check.annotations('podAnnotations', annotations);
  for (const [key, value] of check.textEntries('podLabels', labels)) {
    if (RESERVED_LABELS.includes(key)) check.fail(`podLabels[${show(key)}]`, value, 'is set for you', 'Remove it.');
  }
  for (const [key, value] of check.textEntries('podAnnotations', annotations)) {
    if (key !== COMPUTE_TYPE) continue;
    check.fail(`podAnnotations[${show(key)}]`, value, 'decides whether the pods run on Fargate', 'Remove it.');
  }
}
