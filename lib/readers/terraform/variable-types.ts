import { type Expression, parseTemplate } from './syntax';
import { booleanOf, type Fields, get, isFields, numberOf, put, setOf, textOf, type Value } from './values';

/** A variable's value as its `type` makes it: sets lose their order, and `optional` attributes get their defaults. */
export function conformed(value: Value, type: Value | undefined, evaluate: (expression: Expression) => Value): Value {
  const convert = (item: Value, to: Expression | undefined): Value => {
    if (item === null || to === undefined) return item;
    if (to.is === 'name') {
      if (to.name === 'string') return textOf(item) ?? item;
      if (to.name === 'number') return numberOf(item) ?? item;
      return to.name === 'bool' ? (booleanOf(item) ?? item) : item;
    }
    if (to.is !== 'call') return item;
    const [inner] = to.items;
    if (to.name === 'optional') return convert(item, inner);
    if (Array.isArray(item)) {
      const items = item.map((each, index) => convert(each, inner?.is === 'tuple' ? inner.items[index] : inner));
      return to.name === 'set' ? setOf(items) : items;
    }
    if (!isFields(item)) return item;
    if (inner?.is !== 'object') {
      return Object.fromEntries(Object.entries(item).map(([key, each]) => [key, convert(each, inner)]));
    }
    const fields: Fields = {};
    for (const [key, attribute] of inner.entries) {
      const name = textOf(evaluate(key)) ?? '';
      const fallback = attribute.is === 'call' && attribute.name === 'optional' ? attribute.items[1] : undefined;
      put(fields, name, convert(get(item, name) ?? (fallback ? evaluate(fallback) : null), attribute));
    }
    return fields;
  };
  if (typeof type !== 'string') return value;
  // JSON gives the type bare, and hcl2json as an interpolation.
  return convert(value, parseTemplate(type.startsWith('${') ? type : `\${${type}}`));
}
