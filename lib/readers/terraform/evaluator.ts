import { isUnknown, type Unknown } from '../../model/unknown';
import { FUNCTIONS, MAX_TEXT_LENGTH, operate } from './functions';
import { type Expression, type Loop, parseTemplate } from './syntax';
import { Unknowns } from './unknowns';
import {
  booleanOf,
  entriesOf,
  type Fields,
  get,
  isClosed,
  isFields,
  numberOf,
  put,
  step,
  textOf,
  type Value,
  written,
} from './values';

/** The names that `for`, `dynamic`, `count` and `for_each` bring in. */
export type Bindings = ReadonlyMap<string, Value>;

export const NO_BINDINGS: Bindings = new Map();

/** Gives the value of `key` in something that is unknown as a whole, such as `var` or a resource, if it can. */
export type Follow = (parent: Unknown, key: string | number) => Value | undefined;

const MAX_STEPS = 10_000_000;
const MAX_NESTING = 400;
const MAX_WEIGHT = 500_000;
const MAX_HEIGHT = 100;

interface Size {
  readonly weight: number;
  readonly height: number;
}

/** Works out expressions as far as the configuration allows. What it cannot work out is unknown, never an error. */
export class Evaluator {
  readonly unknowns = new Unknowns();
  private readonly parsed = new Map<string, Expression | undefined>();
  private readonly sizes = new WeakMap<object, Size>();
  private steps = 0;
  private nesting = 0;
  /** Counts what Terraform would call errors, for `try` and `can`. */
  private failures = 0;

  constructor(private readonly follow: Follow) {}

  /** Whether the work allowed for one module is used up. From then on every expression is unknown. */
  get exhausted(): boolean {
    return this.steps > MAX_STEPS;
  }

  spend(steps: number): void {
    this.steps += steps;
  }

  /** The value of a string of Terraform JSON. */
  template(text: string, bindings: Bindings): Value {
    if (!text.includes('${') && !text.includes('%{')) return text;
    if (!this.parsed.has(text)) this.parsed.set(text, parseTemplate(text));
    const expression = this.parsed.get(text);
    if (!expression) return this.unknowns.unique('expression');
    const { failures } = this;
    const value = this.evaluate(expression, bindings);
    this.failures = failures;
    return this.weighed(value);
  }

  /** Runs a step of a recursion, unless that has gone too deep. */
  nested(work: () => Value): Value {
    if (this.nesting >= MAX_NESTING) return this.unknowns.unique('expression');
    this.nesting++;
    const value = work();
    this.nesting--;
    return value;
  }

  evaluate(expression: Expression, bindings: Bindings): Value {
    if (expression.is === 'literal') return expression.value;
    this.steps++;
    return this.exhausted ? this.unknowns.unique('expression') : this.nested(() => this.compute(expression, bindings));
  }

  private compute(expression: Exclude<Expression, { is: 'literal' }>, bindings: Bindings): Value {
    const value = (item: Expression): Value => this.evaluate(item, bindings);
    switch (expression.is) {
      case 'name': {
        const bound = bindings.get(expression.name);
        return bound === undefined ? this.unknowns.of(expression.name) : bound;
      }
      case 'template': {
        const pieces = this.all(expression.items, bindings)?.map((item) => textOf(item) ?? this.fail());
        return pieces ? this.weighed(this.unknowns.join(pieces)) : this.tooLarge();
      }
      case 'tuple':
        return this.all(expression.items, bindings) ?? this.tooLarge();
      case 'object': {
        const fields: Fields = {};
        for (const [key, item] of expression.entries) put(fields, textOf(value(key)) ?? this.fail(), value(item));
        return this.weighed(fields);
      }
      case 'access':
        return this.access(value(expression.of), value(expression.key));
      case 'splat':
        return this.splat(value(expression.of), expression.keys.map(value));
      case 'operator': {
        const operands = expression.items.map((item) => this.weighed(value(item)));
        const { name } = expression;
        return (
          operate(name, operands) ??
          this.unknowns.of(`(${name === '!' ? name : ''}${operands.map(written).join(` ${name} `)})`)
        );
      }
      case 'conditional': {
        const test = this.weighed(value(expression.test));
        const truth = booleanOf(test);
        if (truth !== undefined) return value(truth ? expression.yes : expression.no);
        const { failures } = this;
        const [yes, no] = [this.weighed(value(expression.yes)), this.weighed(value(expression.no))];
        this.failures = failures;
        return yes === no ? yes : this.unknowns.of(`(${written(test)} ? ${written(yes)} : ${written(no)})`);
      }
      case 'call':
        return this.call(expression, bindings);
      case 'for':
        return this.loop(expression, bindings);
    }
  }

  private all(items: readonly Expression[], bindings: Bindings): Value[] | undefined {
    const values = this.weighed(items.map((item) => this.evaluate(item, bindings)));
    return Array.isArray(values) ? values : undefined;
  }

  private access(parent: Value, key: Value): Value {
    const name = textOf(key);
    if (name === undefined) return this.fail();
    if (isUnknown(parent) && !isUnknown(key)) {
      const followed = this.follow(parent, typeof key === 'number' ? key : name);
      if (followed !== undefined) return followed;
    }
    const found = Array.isArray(parent) ? parent[numberOf(key) ?? -1] : get(parent, name);
    if (found !== undefined) return found;
    const isOpen = isUnknown(parent) || isUnknown(key) || (isFields(this.weighed(parent)) && !isClosed(parent));
    return isOpen ? this.unknowns.of(`${written(this.weighed(parent))}${step(key)}`) : this.fail();
  }

  private splat(list: Value, keys: Value[]): Value {
    if (isUnknown(list)) {
      return this.unknowns.of(`${written(list)}[*]${keys.map(step).join('')}`);
    }
    const items = Array.isArray(list) ? list : list === null ? [] : [list];
    this.steps += items.length * keys.length;
    if (this.exhausted) return this.tooLarge();
    return this.weighed(items.map((item) => keys.reduce<Value>((parent, key) => this.access(parent, key), item)));
  }

  private call({ name, items, spread }: Expression & { is: 'call' }, bindings: Bindings): Value {
    if (name === 'try' || name === 'can') return this.attempt(name, items, bindings);
    let values = this.all(items, bindings);
    if (!values) return this.tooLarge();
    const last = values.at(-1);
    if (spread && Array.isArray(last)) values = [...values.slice(0, -1), ...last];
    const isOpen = spread && !Array.isArray(last);
    if (isOpen && name === 'sensitive') return this.unknowns.unique('sensitive value');
    const result = isOpen ? undefined : FUNCTIONS.get(name)?.(values, this.unknowns);
    if (result !== undefined) return this.weighed(result);
    const text = `${name}(${values.map(written).join(', ')}${isOpen ? '...' : ''})`;
    // What goes into a decoder or a template may be a whole Secret.
    return /decode|^template/.test(name) ? this.unknowns.numbered(`${name}(...)`, text) : this.unknowns.of(text);
  }

  private attempt(name: 'try' | 'can', items: readonly Expression[], bindings: Bindings): Value {
    const { failures } = this;
    const tried: Value[] = [];
    for (const item of items) {
      const value = this.weighed(this.evaluate(item, bindings));
      const failed = this.failures > failures;
      this.failures = failures;
      if (failed) continue;
      if (tried.length === 0 && !isUnknown(value)) return name === 'can' || value;
      tried.push(value);
    }
    if (tried.length > 0) return this.unknowns.of(`${name}(${tried.map(written).join(', ')})`);
    return name === 'can' ? false : this.fail();
  }

  private loop(loop: Loop, outer: Bindings): Value {
    const entries = entriesOf(this.weighed(this.evaluate(loop.of, outer)));
    if (!entries) return this.unknowns.unique('for expression');
    const bindings = new Map(outer);
    const list: Value[] = [];
    const groups = new Map<string, Value[]>();
    for (const [key, item] of entries) {
      if (loop.keyName) bindings.set(loop.keyName, key);
      bindings.set(loop.valueName, item);
      const included = loop.test ? booleanOf(this.evaluate(loop.test, bindings)) : true;
      if (included === undefined || this.exhausted) return this.unknowns.unique('for expression');
      if (!included) continue;
      let into = list;
      if (loop.key) {
        const name = textOf(this.evaluate(loop.key, bindings)) ?? this.fail();
        groups.set(name, (into = groups.get(name) ?? []));
      }
      into.push(this.evaluate(loop.value, bindings));
    }
    if (!loop.key) return this.weighed(list);
    return this.weighed(
      Object.fromEntries([...groups].map(([name, group]) => [name, loop.grouped ? group : (group[0] ?? null)])),
    );
  }

  /** Charges for a value, and drops one that is too large: locals that repeat each other double at every step. */
  private weighed(value: Value): Value {
    const { weight, height } = this.sizeOf(value);
    if (weight > MAX_WEIGHT || height > MAX_HEIGHT) return this.tooLarge();
    this.steps += weight;
    return value;
  }

  private sizeOf(value: Value, depth = 0): Size {
    if (typeof value === 'string') {
      return { weight: value.length > MAX_TEXT_LENGTH ? Infinity : 1 + (value.length >> 4), height: 0 };
    }
    if (typeof value !== 'object' || value === null) return { weight: 1, height: 0 };
    if (depth > MAX_HEIGHT) return { weight: Infinity, height: depth };
    let size = this.sizes.get(value);
    if (!size) {
      let [weight, height] = [1, 0];
      for (const item of Array.isArray(value) ? value : Object.entries(value).flat()) {
        const inner = this.sizeOf(item, depth + 1);
        [weight, height] = [weight + inner.weight, Math.max(height, inner.height + 1)];
      }
      this.sizes.set(value, (size = { weight, height }));
    }
    return size;
  }

  private tooLarge(): Unknown {
    return this.unknowns.unique('large value');
  }

  private fail(): Unknown {
    this.failures++;
    return this.unknowns.unique('expression');
  }
}
