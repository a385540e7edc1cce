import { InputError } from './input-error';

export const MAX_BYTES = 400 * 2 ** 20;
export const MAX_DEPTH = 200;
/** How many values the aliases of one YAML document may add to it. */
export const MAX_ALIASED_VALUES = 1_000_000;

/** Refuses a parsed document that nests too deeply, or has more than `maxValues` once its aliases are followed. */
export function checkExtent(document: unknown, file: string, maxValues = Infinity, line?: number): void {
  const place = line === undefined ? undefined : { line };
  let values = 0;
  const visit = (value: object, depth: number): void => {
    if (depth > MAX_DEPTH) throw new InputError(file, `is nested more than ${MAX_DEPTH} levels deep.`, place);
    const items: unknown[] = Array.isArray(value) ? value : Object.values(value);
    values += items.length;
    if (values > maxValues)
      throw new InputError(file, `has YAML aliases that add more than ${MAX_ALIASED_VALUES} values.`, place);
    for (const item of items) if (typeof item === 'object' && item !== null) visit(item, depth + 1);
  };
  if (typeof document === 'object' && document !== null) visit(document, 1);
}
