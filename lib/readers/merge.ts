import { isRecord } from '../model/record';

/** Adds a piece of Terraform JSON to the rest: objects merge, lists join, and anything else replaces. */
export function mergeInto(target: Record<string, unknown>, source: unknown): void {
  for (const [key, value] of Object.entries(isRecord(source) ? source : {})) {
    const current = Object.hasOwn(target, key) ? target[key] : undefined;
    if (isRecord(current) && isRecord(value)) mergeInto(current, value);
    else {
      const merged = Array.isArray(current) && Array.isArray(value) ? [...current, ...value] : value;
      // Plain assignment would take a block named __proto__ for the prototype.
      Object.defineProperty(target, key, { value: merged, enumerable: true, writable: true, configurable: true });
    }
  }
}
