import { isUnknown } from '../../model/unknown';
import type { Unknowns } from './unknowns';
import {
  booleanOf,
  entriesOf,
  type Fields,
  get,
  isClosed,
  isFields,
  isKnown,
  numberOf,
  put,
  setOf,
  textOf,
  type Value,
  written,
} from './values';

/** Gives undefined when the result cannot be told. */
type Implementation = (values: Value[], unknowns: Unknowns) => Value | undefined;

const MAX_RANGE = 1024;
export const MAX_TEXT_LENGTH = 1_000_000;

function onText(apply: (...texts: string[]) => Value | undefined): Implementation {
  return (values) => {
    const texts = values.map(textOf);
    const usable = texts.length >= apply.length && texts.every((text) => text !== undefined && !isUnknown(text));
    return usable ? apply(...(texts as string[])) : undefined;
  };
}

function onNumbers(apply: (numbers: number[]) => Value | undefined): Implementation {
  return (values) => {
    const numbers = values.map(numberOf);
    return numbers.length > 0 && numbers.every((number) => number !== undefined) ? apply(numbers) : undefined;
  };
}

function onList(apply: (list: Value[], ...rest: Value[]) => Value | undefined): Implementation {
  return ([list, ...rest]) => (Array.isArray(list) ? apply(list, ...rest) : undefined);
}

function onKnownList(apply: (list: Value[], ...rest: Value[]) => Value | undefined): Implementation {
  return (values, unknowns) => (isKnown(values) ? onList(apply)(values, unknowns) : undefined);
}

function onOne(apply: (number: number) => number): Implementation {
  return onNumbers(([number = 0]) => apply(number));
}

/** The same text for equal values, whatever the order of their keys. */
export function canonical(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join(',')}]`;
  const entries = entriesOf(value);
  return entries
    ? `{${entries.map(([key, item]) => `${JSON.stringify(key)}:${canonical(item)}`).join(',')}}`
    : JSON.stringify(value);
}

const merge: Implementation = (maps, unknowns) => {
  const merged: Fields = {};
  for (const map of maps) {
    if (map === null) continue;
    if (!isFields(map) && !isUnknown(map)) return undefined;
    const entries: [string, Value][] = isUnknown(map) ? [[map, map]] : Object.entries(map);
    // An unknown map may override any key before it.
    for (const [rest] of entries.filter(([key, item]) => isUnknown(key) && key === item)) {
      for (const [key, item] of Object.entries(merged)) {
        if (!isUnknown(key)) merged[key] = unknowns.of(`lookup(${[rest, key, item].map(written).join(', ')})`);
      }
    }
    for (const [key, item] of entries) put(merged, key, item);
  }
  return merged;
};

function flatten(list: Value[]): Value[] {
  return list.flatMap((item) => (Array.isArray(item) ? flatten(item) : [item]));
}

/** An unknown item may itself be a list, unless it is an id or a name. */
function isSurelyNoList(value: Value): boolean {
  return !isUnknown(value) || (/\.(id|name)\}$/.test(value) && !value.includes('*'));
}

const join: Implementation = ([separator, list], unknowns) => {
  const glue = textOf(separator);
  const texts = Array.isArray(list) ? list.map(textOf) : [undefined];
  if (glue === undefined || !texts.every((text) => text !== undefined)) return undefined;
  if (glue.length * texts.length > MAX_TEXT_LENGTH) return undefined;
  return unknowns.join(texts.flatMap((text, index) => (index === 0 ? [text] : [glue, text])));
};

const format: Implementation = ([pattern, ...values], unknowns) => {
  if (typeof pattern !== 'string' || isUnknown(pattern)) return undefined;
  let next = 0;
  const pieces = pattern.split(/(%.)/).map((piece, index) => {
    if (index % 2 === 0) return piece;
    if (piece === '%%') return '%';
    return /[sdv]/.test(piece) ? textOf(values[next++]) : undefined;
  });
  return pieces.every((piece) => piece !== undefined) ? unknowns.join(pieces) : undefined;
};

const range = onNumbers((numbers) => {
  const [start = 0, end = 0, by = start <= end ? 1 : -1] = numbers.length === 1 ? [0, ...numbers] : numbers;
  const length = Math.ceil((end - start) / by);
  return length >= 0 && length <= MAX_RANGE ? Array.from({ length }, (_, index) => start + index * by) : undefined;
});

/** The text does not show the document, which may be a whole Secret. */
function encoder(name: string): Implementation {
  return ([value = null], unknowns) =>
    unknowns.encodes(unknowns.numbered(`${name}(...)`, `${name}(${written(value)})`), value);
}

const decode: Implementation = ([text], unknowns) => unknowns.decode(text);

const hide: Implementation = (_, unknowns) => unknowns.unique('sensitive value');

export const FUNCTIONS: ReadonlyMap<string, Implementation> = new Map(
  Object.entries<Implementation>({
    merge,
    join,
    format,
    range,
    sensitive: hide,
    ephemeralasnull: hide,
    nonsensitive: ([value]) => value,
    jsonencode: (values, unknowns) =>
      isKnown(values) ? canonical(values[0] ?? null) : encoder('jsonencode')(values, unknowns),
    yamlencode: encoder('yamlencode'),
    jsondecode: decode,
    yamldecode: decode,
    'provider::kubernetes::manifest_decode': decode,
    tostring: ([value]) => (value === null ? null : textOf(value)),
    tonumber: ([value]) => (value === null || isUnknown(value) ? value : numberOf(value)),
    tobool: ([value]) => (value === null || isUnknown(value) ? value : booleanOf(value)),
    tomap: ([value]) => value,
    tolist: ([value]) => (Array.isArray(value) ? [...value] : value),
    toset: ([value]) => (Array.isArray(value) ? setOf(value) : value),
    flatten: onList((list) => (flatten(list).every(isSurelyNoList) ? flatten(list) : undefined)),
    concat: (lists) => (lists.every(Array.isArray) ? (lists as Value[][]).flatMap((list) => list) : undefined),
    length: ([value]) => (typeof value === 'string' && !isUnknown(value) ? [...value] : entriesOf(value))?.length,
    keys: ([map]) => entriesOf(map)?.map(([key]) => key),
    values: ([map]) => entriesOf(map)?.map(([, item]) => item),
    lookup: ([map, key, fallback]) => {
      const name = textOf(key);
      if (name === undefined || isUnknown(name)) return undefined;
      const found = get(map, name);
      return found === undefined && isClosed(map) ? fallback : found;
    },
    element: onList((list, index) => list[(numberOf(index) ?? NaN) % list.length]),
    slice: onList((list, from, to) =>
      typeof from === 'number' && typeof to === 'number' ? list.slice(from, to) : undefined,
    ),
    one: onList((list) => (list.length > 1 ? undefined : (list[0] ?? null))),
    reverse: onList((list) => list.toReversed()),
    zipmap: onList((keys, items) =>
      isKnown(keys) && Array.isArray(items)
        ? Object.fromEntries(keys.map((key, index) => [textOf(key) ?? '', items[index] ?? null]))
        : undefined,
    ),
    sort: onKnownList((list) => list.map((item) => textOf(item) ?? '').sort()),
    distinct: onKnownList((list) => [...new Map(list.map((item) => [canonical(item), item])).values()]),
    compact: onKnownList((list) => list.filter((item) => item !== '' && item !== null)),
    contains: onKnownList((list, item = null) => list.map(canonical).includes(canonical(item))),
    coalesce: (values) => {
      const first = values.find((value) => value !== null && value !== '');
      return isUnknown(first) ? undefined : first;
    },
    lower: onText((text) => text.toLowerCase()),
    upper: onText((text) => text.toUpperCase()),
    trimspace: onText((text) => text.trim()),
    trimprefix: onText((text, prefix) => (text.startsWith(prefix) ? text.slice(prefix.length) : text)),
    trimsuffix: onText((text, suffix) => (text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text)),
    startswith: onText((text, prefix) => text.startsWith(prefix)),
    endswith: onText((text, suffix) => text.endsWith(suffix)),
    split: onText((separator, text) => text.split(separator)),
    substr: onText((text, from, length) =>
      [...text]
        .slice(Number(from))
        .slice(0, Number(length) < 0 ? undefined : Number(length))
        .join(''),
    ),
    // Between slashes it is a regular expression, in Go's dialect.
    replace: onText((text, from, to) =>
      /^\/.*\/$/s.test(from) || text.length * to.length > MAX_TEXT_LENGTH ? undefined : text.replaceAll(from, () => to),
    ),
    min: onNumbers((numbers) => numbers.reduce((left, right) => Math.min(left, right))),
    max: onNumbers((numbers) => numbers.reduce((left, right) => Math.max(left, right))),
    ceil: onOne(Math.ceil),
    floor: onOne(Math.floor),
    abs: onOne(Math.abs),
  }),
);

const ARITHMETIC: Readonly<Record<string, (left: number, right: number) => number | boolean>> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '%': (left, right) => left % right,
  '<': (left, right) => left < right,
  '>': (left, right) => left > right,
  '<=': (left, right) => left <= right,
  '>=': (left, right) => left >= right,
};

/** Gives undefined when the result cannot be told. */
export function operate(operator: string, [left = null, right = null]: Value[]): Value | undefined {
  const truths = [booleanOf(left), booleanOf(right)];
  if (operator === '!') return truths[0] === undefined ? undefined : !truths[0];
  if (operator === '&&' || operator === '||') {
    const decisive = operator === '||';
    if (truths.includes(decisive)) return decisive;
    return truths.includes(undefined) ? undefined : !decisive;
  }
  if (operator === '==' || operator === '!=') {
    const againstNull = (left === null || right === null) && !isUnknown(left) && !isUnknown(right);
    if (!againstNull && !isKnown([left, right])) return undefined;
    return (canonical(left) === canonical(right)) === (operator === '==');
  }
  const [first, second] = [numberOf(left), numberOf(right)];
  const result = first === undefined || second === undefined ? undefined : ARITHMETIC[operator]?.(first, second);
  return typeof result === 'number' ? numberOf(result) : result;
}
