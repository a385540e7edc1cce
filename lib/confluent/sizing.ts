import { MEBIBYTE } from '../model/quantity';
import { type KeysOf, type PropCheck, show } from '../terraform/prop-check';
import { isToken } from '../terraform/tokens';
import type { ConfluentQuantities, ConfluentResources } from './component-props';
import type { AnyComponentOptions, Component } from './description';

const KEYS: KeysOf<ConfluentResources> = { requests: true, limits: true };
const QUANTITY_KEYS: KeysOf<ConfluentQuantities> = { cpu: true, memory: true };
const SMALLEST_HEAP = 32 * MEBIBYTE;

export function checkResources(check: PropCheck, prop: string, resources: ConfluentResources | undefined): void {
  check.options(prop, resources, KEYS);
  check.options(`${prop}.requests`, resources?.requests, QUANTITY_KEYS);
  check.options(`${prop}.limits`, resources?.limits, QUANTITY_KEYS);
  for (const resource of ['cpu', 'memory'] as const) {
    const [request, limit] = [resources?.requests?.[resource], resources?.limits?.[resource]];
    const requested = check.quantity(`${prop}.requests.${resource}`, request) ?? 0;
    if (requested > (check.quantity(`${prop}.limits.${resource}`, limit) ?? Infinity)) {
      const problem = `is above its limit of ${show(limit)}`;
      check.fail(`${prop}.requests.${resource}`, request, problem, 'Lower the request or raise the limit.');
    }
  }
}

/** A component's resources, and a heap that fits them. The operators' own heap ignores the memory. */
export function resolveSizing(
  check: PropCheck,
  kind: string,
  options: AnyComponentOptions,
  defaultCpu: string,
): Pick<Component, 'resources' | 'heapSize'> {
  checkResources(check, `${kind}.resources`, options.resources);
  const { requests, limits } = options.resources ?? {};
  const cpu = requests?.cpu ?? limits?.cpu ?? defaultCpu;
  const memory = requests?.memory ?? limits?.memory ?? '4Gi';
  const resources = { requests: { cpu, memory }, limits };
  if (isToken(options.heapSize)) return { resources, heapSize: options.heapSize as string };

  const prop = `${kind}.heapSize`;
  const requested = check.quantity(`${kind}.resources.requests.memory`, memory);
  // To a JVM, G and M are binary units.
  const given = check.quantity(
    prop,
    options.heapSize && String(options.heapSize).replace(/[kmg]$/i, (unit) => `${unit.toUpperCase()}i`),
  );
  const heap = given ?? (requested === undefined ? undefined : requested / 2);
  if (heap === undefined)
    check.fail(prop, undefined, 'cannot follow a memory request that is a token', "Set it, such as '2G'.");
  if (heap < SMALLEST_HEAP) {
    const [faulty, value] =
      given === undefined ? [`${kind}.resources.requests.memory`, memory] : [prop, options.heapSize];
    check.fail(faulty, value, 'is too small for a JVM', 'Check its unit: "512Mi" and "2Gi" are valid.');
  }
  const ceiling = limits?.memory ?? memory;
  if (heap >= (check.quantity(`${kind}.resources.limits.memory`, ceiling) ?? Infinity)) {
    check.fail(
      prop,
      options.heapSize,
      `does not fit in the pod's ${show(ceiling)} of memory`,
      'Lower it, or leave it out.',
    );
  }
  return { resources, heapSize: `${Math.floor(heap / MEBIBYTE)}M` };
}
