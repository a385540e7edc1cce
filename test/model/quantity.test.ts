import { parseQuantity } from '../../lib/model/quantity';

test.each([
  ['700m', 0.7],
  ['.5', 0.5],
  ['1.5Gi', 1610612736],
  ['256M', 256e6],
  ['1e3', 1000],
  ['1E', 1e18],
  ['1k', 1000],
])('%s is %d', (text, amount) => expect(parseQuantity(text)).toBe(amount));

test.each(['', '1K', '1GB', '1 Gi', 'Gi', '1gi', '1,5'])('"%s" is no quantity', (text) => {
  expect(parseQuantity(text)).toBeUndefined();
});
