import { isRecord } from '../../model/record';
import { expressionOf, isUnknown, type Unknown, unknown } from '../../model/unknown';

/** A Terraform value. Any string in it may be an `Unknown`, and an unknown key stands for the rest of a map. */
export type Value = string | number | boolean | null | Value[] | Fields;

export interface Fields {
  [key: string]: Value;
}

export function isFields(value: unknown): value is Fields {
  return isRecord(value);
}

/** A field that does not come from the prototype, since the input chooses the keys. */
export function get(value: unknown, key: string): Value | undefined {
  return isFields(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

export function put(fields: Fields, key: string, value: Value): void {
  if (key !== '__proto__') fields[key] = value;
}

/** The blocks of one name. JSON writes a single block with or without a list around it. */
export function blocks(value: Value | undefined): Value[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}

/** Follows single blocks down a path. An unknown on the way is the result. */
export function dig(value: Value | undefined, ...path: string[]): Value | undefined {
  let current = value;
  for (const key of path) {
    const [block] = blocks(current);
    if (isUnknown(block)) return block;
    current = get(block, key);
  }
  return current ?? undefined;
}

/** The labelled blocks under a key, which JSON may split over a list of objects. */
export function labelled(value: Value | undefined): [string, Value][] {
  return blocks(value).flatMap((each) => (isFields(each) ? Object.entries(each).filter(([key]) => key !== '//') : []));
}

/** A scalar as Terraform converts it to a string. */
export function textOf(value: Value | undefined): string | undefined {
  return value === undefined || typeof value === 'object' ? undefined : String(value);
}

export function numberOf(value: Value | undefined): number | undefined {
  const number = typeof value === 'string' && value.trim() !== '' ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined;
}

export function booleanOf(value: Value | undefined): boolean | undefined {
  if (value === true || value === 'true') return true;
  return value === false || value === 'false' ? false : undefined;
}

export function isKnown(value: Value): boolean {
  if (Array.isArray(value)) return value.every(isKnown);
  return isFields(value) ? isClosed(value) && Object.values(value).every(isKnown) : !isUnknown(value);
}

/** Whether a map's keys are all known. */
export function isClosed(value: Value | undefined): value is Fields {
  return isFields(value) && !Object.keys(value).some(isUnknown);
}

/** A map, with an unknown one turned into its unknown rest. */
export function mapOf(value: Value | undefined): Fields {
  if (isUnknown(value)) return { [value]: value };
  return isFields(value) ? value : {};
}

export function labelsOf(value: Value | undefined): Record<string, string> {
  return Object.fromEntries(
    Object.entries(mapOf(value)).flatMap(([key, item]) => {
      const text = textOf(item);
      return text === undefined ? [] : [[key, text]];
    }),
  );
}

const SETS = new WeakSet<Value[]>();

export function setOf(items: readonly Value[]): Value[] {
  const set = [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
  if (set.every((item) => typeof item === 'string')) set.sort();
  if (set.every((item) => typeof item === 'number')) set.sort((left, right) => left - right);
  SETS.add(set);
  return set;
}

/** A collection's keys and values in Terraform's order. Undefined when even their number is unknown. */
export function entriesOf(value: Value | undefined): [Value, Value][] | undefined {
  if (Array.isArray(value)) return value.map((item, index) => [SETS.has(value) ? item : index, item]);
  return isClosed(value) ? Object.entries(value).sort(([left], [right]) => (left < right ? -1 : 1)) : undefined;
}

/** The unknown result of an expression. */
export function reference(expression: string): Unknown {
  return unknown(`\${${expression}}`);
}

/** The expression of an unknown that is one interpolation and no more. */
export function bareExpression(value: Unknown): string | undefined {
  const text = expressionOf(value);
  return text.startsWith('${') && text.endsWith('}') && !text.includes('${', 2) && !/^\$\{[^{]*\}./s.test(text)
    ? text.slice(2, -1)
    : undefined;
}

/** A value as an expression. Built from values, never from source text, which may hold a `sensitive("...")`. */
export function written(value: Value): string {
  if (isUnknown(value)) return bareExpression(value) ?? `"${expressionOf(value)}"`;
  if (Array.isArray(value)) return `[${value.map(written).join(', ')}]`;
  if (!isFields(value)) return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([key, item]) => `${written(key)} = ${written(item)}`)
    .join(', ')}}`;
}

/** `.name`, `[0]` or `["a/b"]`. */
export function step(key: Value): string {
  return typeof key === 'string' && /^[A-Za-z_][\w-]*$/.test(key) ? `.${key}` : `[${written(key)}]`;
}
