import { all, equal, isUnknown, not, some, type Truth, truthOf } from './unknown';

/** Labels. Keys and values may be unknown; an unknown key stands for any number of further labels. */
export type Labels = Readonly<Record<string, string>>;

export interface Requirement {
  readonly key: string;
  readonly operator: string;
  readonly values: readonly string[];
}

/** Requirements that must all hold. A `matchLabels` entry is an `In` with one value. */
export type Selector = readonly Requirement[];

export const LABEL_OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist'] as const;
export const NODE_OPERATORS = [...LABEL_OPERATORS, 'Gt', 'Lt'] as const;

export function selectorOf(labels: Labels): Requirement[] {
  return Object.entries(labels).map(([key, value]) => ({ key, operator: 'In', values: [value] }));
}

export function matches(selector: Selector, labels: Labels): Truth {
  return all(selector, (requirement) => satisfies(requirement, labels));
}

export function satisfies({ key, operator, values }: Requirement, labels: Labels): Truth {
  const actual = Object.hasOwn(labels, key) ? labels[key] : undefined;
  if (actual !== undefined) return accepts(operator, values, actual);
  if (isUnknown(key) || isUnknown(operator) || Object.keys(labels).some(isUnknown)) return 'unknown';
  return truthOf(operator === 'NotIn' || operator === 'DoesNotExist');
}

function accepts(operator: string, values: readonly string[], actual: string): Truth {
  switch (operator) {
    case 'In':
      return some(values, (value) => equal(value, actual));
    case 'NotIn':
      return not(accepts('In', values, actual));
    case 'Exists':
      return 'yes';
    case 'Gt':
    case 'Lt': {
      const bound = values[0] ?? '';
      if (isUnknown(actual) || isUnknown(bound)) return 'unknown';
      if (!isInteger(actual) || !isInteger(bound)) return 'no';
      return truthOf(operator === 'Gt' ? Number(actual) > Number(bound) : Number(actual) < Number(bound));
    }
    default:
      return isUnknown(operator) ? 'unknown' : 'no';
  }
}

function isInteger(text: string): boolean {
  return /^[+-]?\d+$/.test(text);
}

/** Why the API server would refuse a requirement's values, if it would. */
export function valuesFault({ operator, values }: Requirement): string | undefined {
  if (values.some(isUnknown)) return undefined;
  if ((operator === 'In' || operator === 'NotIn') && values.length === 0) return `${operator} needs at least one value`;
  if ((operator === 'Exists' || operator === 'DoesNotExist') && values.length > 0) return `${operator} takes no values`;
  if ((operator === 'Gt' || operator === 'Lt') && !(values.length === 1 && values.every(isInteger))) {
    return `${operator} needs exactly one whole number`;
  }
  return undefined;
}

/** The values of `key` that pass a selector, or undefined when it does not confine the key to a known list. */
export function allowedValues(selector: Selector, key: string): string[] | undefined {
  const onKey = selector.filter((requirement) => requirement.key === key);
  const listed = onKey.find(({ operator, values }) => operator === 'In' && !values.some(isUnknown));
  return listed && [...new Set(listed.values)].filter((value) => matches(onKey, { [key]: value }) !== 'no');
}

/** As `allowedValues`, for selectors of which any one is enough. */
export function allowedValuesInAny(selectors: readonly Selector[], key: string): string[] | undefined {
  const lists = selectors.map((selector) => allowedValues(selector, key));
  return lists.length > 0 && lists.every((list) => list !== undefined) ? [...new Set(lists.flat())] : undefined;
}

/** A key on which the requirements exclude each other, so that nothing can pass the selector. */
export function contradictedKey(selector: Selector): string | undefined {
  const uses = (key: string, wanted: string): boolean =>
    selector.some((requirement) => requirement.key === key && requirement.operator === wanted);
  return selector.find(
    ({ key, operator }) =>
      allowedValues(selector, key)?.length === 0 ||
      (['In', 'Exists', 'Gt', 'Lt'].includes(operator) && uses(key, 'DoesNotExist')),
  )?.key;
}
