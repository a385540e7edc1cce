import { ServiceV1 } from '@cdktf/provider-kubernetes/lib/service-v1';
import { lean } from '../../lib/terraform/lean';
import { newStack, synth, variable } from '../support/synth';

const LeanService = lean(ServiceV1);

test("it synthesizes what the provider's class does, tokens, overrides and references included", () => {
  const [theirs, ours] = [ServiceV1, LeanService].map((Service) => {
    const stack = newStack();
    const spec = {
      port: [{ port: variable(stack, 'port', 'number').numberValue }],
      selector: variable(stack, 'labels').value,
    };
    const first = new Service(stack, 'first', { metadata: { name: 'a' }, spec });
    first.addOverride('spec.type', null);
    new Service(stack, 'second', { metadata: { name: first.metadata.name }, spec: {} });
    expect(first).toBeInstanceOf(ServiceV1);
    return synth(stack);
  });
  expect(ours).toEqual(theirs);
});

test('stack traces are as they were afterwards, also when the constructor throws', () => {
  const [stack, format] = [newStack(), Error.prepareStackTrace];
  const add = () => new LeanService(stack, 'twice', { metadata: {}, spec: {} });
  add();
  expect(add).toThrow('already a Construct');
  expect(Error.prepareStackTrace).toBe(format);
});
