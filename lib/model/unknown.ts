const MARK = '\u0000?';

/**
 * A value that only `terraform apply` will learn. It remembers its expression, so two uses of one variable
 * compare equal, and it is a string, so it fits wherever a name or a label does.
 */
export type Unknown = `\u0000?${string}`;

export type Maybe<T> = T | Unknown;

/** The answer to a question about values that may be unknown. */
export type Truth = 'yes' | 'no' | 'unknown';

export function unknown(expression: string): Unknown {
  return `${MARK}${expression}`;
}

export function isUnknown(value: unknown): value is Unknown {
  return typeof value === 'string' && value.startsWith(MARK);
}

export function truthOf(fact: boolean): Truth {
  return fact ? 'yes' : 'no';
}

export function equal(left: string, right: string): Truth {
  if (left === right) return 'yes';
  return isUnknown(left) || isUnknown(right) ? 'unknown' : 'no';
}

export function not(truth: Truth): Truth {
  return truth === 'unknown' ? truth : truthOf(truth === 'no');
}

export function all<T>(items: readonly T[], test: (item: T) => Truth): Truth {
  let result: Truth = 'yes';
  for (const item of items) {
    const truth = test(item);
    if (truth === 'no') return truth;
    if (truth === 'unknown') result = truth;
  }
  return result;
}

export function some<T>(items: readonly T[], test: (item: T) => Truth): Truth {
  return not(all(items, (item) => not(test(item))));
}

/** The Terraform text behind an unknown, such as `${var.name}` or `api-${var.env}`. */
export function expressionOf(value: Unknown): string {
  return value.slice(MARK.length);
}

/** The literal text that a value is sure to start with. */
export function knownPrefix(text: string): string {
  if (!isUnknown(text)) return text;
  const expression = expressionOf(text);
  return expression.slice(0, Math.max(0, expression.search(/[$%]\{/)));
}
