import { nearest } from '../model/spelling';
import { HIDDEN, type PropCheck } from './prop-check';
import { isToken } from './tokens';

/** One of the provider's `...ToTerraform` functions. */
type Mapper<T> = (value: T) => unknown;

const approvedShapes = new WeakMap<object, Set<string>>();

/**
 * Refuses keys in a provider-typed prop that the provider would drop, such as `volumeMounts` for `volumeMount`.
 * The bindings have no schema at run time, so this watches which keys their own mapper reads.
 */
export function checkProviderShape<T>(check: PropCheck, prop: string, value: T | undefined, mapper: Mapper<T>): void {
  if (value === undefined || isToken(value)) return;
  if (!isInspectable(value)) check.fail(prop, HIDDEN, 'must be an object', "Write it with the provider's own keys.");
  const approved = approvedShapes.get(mapper) ?? new Set<string>();
  approvedShapes.set(mapper, approved);
  const shape = shapeOf(value);
  if (approved.has(shape)) return;

  const read = new Map<object, Set<string>>();
  mapper(watched(value, read));
  refuseUnread(check, prop, value, read);
  approved.add(shape);
}

function isInspectable(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !isToken(value);
}

function shapeOf(value: unknown): string {
  if (!isInspectable(value)) return value === undefined ? '-' : '';
  let shape = Array.isArray(value) ? '[' : '{';
  for (const [key, item] of Object.entries(value)) shape += `${key}${shapeOf(item)},`;
  return `${shape})`;
}

function watched<T>(value: T, read: Map<object, Set<string>>): T {
  if (!isInspectable(value)) return value;
  const keys = read.get(value) ?? new Set<string>();
  read.set(value, keys);
  // A copy, since a proxy may not stand in for a frozen object's members.
  const copy = Array.isArray(value) ? [...value] : { ...value };
  return new Proxy(copy, {
    get(target, key) {
      if (typeof key === 'string') keys.add(key);
      return watched(Reflect.get(target, key), read);
    },
  }) as T;
}

function refuseUnread(check: PropCheck, prop: string, value: object, read: Map<object, Set<string>>): void {
  const keys = [...(read.get(value) ?? [])].filter((key) => key !== 'resolve');
  for (const [key, item] of Object.entries(value)) {
    if (item === undefined) continue;
    const path = Array.isArray(value) ? `${prop}[${key}]` : `${prop}.${JSON.stringify(key).slice(1, -1)}`;
    if (keys.includes(key) || key === 'resolve') {
      if (isInspectable(item)) refuseUnread(check, path, item, read);
    } else if (Array.isArray(value)) {
      check.fail(prop, HIDDEN, 'must not be a list', 'Remove the [ ].');
    } else if (keys.length === 0) {
      check.fail(prop, HIDDEN, 'must be a list or a plain value', 'Put it in [ ], as the provider types it.');
    } else {
      const guess = nearest(key, keys);
      check.fail(
        path,
        HIDDEN,
        "is not one of the provider's keys",
        guess ? `Did you mean ${guess}?` : `Use one of: ${keys.join(', ')}.`,
      );
    }
  }
}
