import { allowedValues, contradictedKey, matches } from '../../lib/model/selector';
import { unknown } from '../../lib/model/unknown';

const on = (operator: string, ...values: string[]) => ({ key: 'k', operator, values });
const x = unknown('var.x');

test.each<[ReturnType<typeof on>, Record<string, string>, string]>([
  [on('In', 'a'), { k: 'a' }, 'yes'],
  [on('In', 'a'), {}, 'no'],
  [on('NotIn', 'a'), {}, 'yes'],
  [on('NotIn', 'a'), { k: 'a' }, 'no'],
  [on('Exists'), { k: '' }, 'yes'],
  [on('DoesNotExist'), { k: '' }, 'no'],
  [on('Gt', '4'), { k: '10' }, 'yes'],
  [on('Lt', '4'), { k: 'x' }, 'no'],
  [on('In', x), { k: x }, 'yes'],
  [on('In', 'a'), { k: x }, 'unknown'],
  [on('In', x), {}, 'no'],
  [on('In', 'a'), { [x]: x }, 'unknown'],
  [{ ...on('Exists'), key: 'constructor' }, {}, 'no'],
])('%j against %j is %s', (requirement, labels, expected) => {
  expect(matches([requirement], labels)).toBe(expected);
});

test('requirements on one key narrow each other', () => {
  expect(allowedValues([on('In', 'a', 'b', 'c'), on('NotIn', 'b')], 'k')).toEqual(['a', 'c']);
  expect(allowedValues([on('In', x)], 'k')).toBeUndefined();
  expect(contradictedKey([on('In', 'a'), on('In', 'b')])).toBe('k');
  expect(contradictedKey([on('Exists'), on('DoesNotExist')])).toBe('k');
  expect(contradictedKey([on('In', 'a'), on('In', x)])).toBeUndefined();
});
