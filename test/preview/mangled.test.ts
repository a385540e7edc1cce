import fc from 'fast-check';
import { unknown } from '../../lib/model/unknown';
import { mangled, richManifests } from '../support/mangle';
import { nodes } from '../support/objects';
import { preview } from './support';

test('objects with any value anywhere are previewed to an end', () => {
  const junk = fc.oneof(
    fc.constantFrom(null, '', 'x', -1, 0, 0.5, 7, true, [], {}, '200%'),
    fc.constant(unknown('${var.x}')),
  );
  fc.assert(
    fc.property(mangled(richManifests(), junk), fc.boolean(), (value, isReal) => {
      const result = preview(value as object, isReal ? nodes({ a: 2, b: 1 }) : undefined, { runs: 1 });
      expect(JSON.stringify(result).match(/.{0,80}(\\u0000|NaN|undefined)/)?.[0]).toBeUndefined();
    }),
    { seed: 1, numRuns: 500 },
  );
});
