import { Fn, TerraformOutput, TerraformVariable } from 'cdktf';
import fc from 'fast-check';
import { SpreadDeployment } from '../../lib';
import { hcl } from '../../lib/terraform/expression';
import { containers } from '../support/containers';
import { useLab } from './harness';

const lab = useLab();

const pieces = fc.constantFrom(
  '$',
  '%',
  '{',
  '}',
  '${',
  '%{',
  '"',
  '\\',
  '\n',
  'a',
  'é',
  '1e+5',
  '<text>',
  '<number>',
  '<call>',
);
const random = fc
  .sample(fc.array(pieces, { minLength: 1, maxLength: 8 }), { seed: 1, numRuns: 400 })
  .map((parts) => parts.join(''));
const texts = ['${HOME}', '$${HOME}', '%{ if x }', '${file:/mnt/<text>/a:key}', '$<text>', '$<number>', ...random]
  // CDKTF itself cannot find a number token that touches digits or signs.
  .filter((text) => !/(5|<number>)<number>|<number>1/.test(text));
const fill = (text: string, word: string, count: number, call: string) =>
  text
    .replaceAll('<text>', () => word)
    .replaceAll('<number>', () => `${count}`)
    .replaceAll('<call>', () => call);

test('text arrives as typed, with the tokens in it resolved', async () => {
  await lab.addZones({ a: 1 });
  const tf = lab.terraform();
  await tf.apply((stack) => {
    const word = new TerraformVariable(stack, 'word', { default: 'w' }).stringValue;
    const count = new TerraformVariable(stack, 'number', { default: 7 }).numberValue;
    const args = texts.map((text) => fill(text, word, count, Fn.upper(word)));
    new SpreadDeployment(stack, 'api', { containers: containers('app:1', { args }) });
    new TerraformOutput(stack, 'expression', { value: hcl`jsonencode(${args})` });
  });
  const expected = texts.map((text) => fill(text, 'w', 7, 'W'));
  expect((await lab.pods())[0]!.raw.spec.containers[0].args).toEqual(expected);
  expect(JSON.parse(await tf.run('output', '-raw', 'expression'))).toEqual(expected);
});
