import { Fn, TerraformLocal } from 'cdktf';
import { escapeAll } from '../../lib/terraform/escape';
import { hcl } from '../../lib/terraform/expression';
import { newStack, synth, variable } from '../support/synth';

// test/lab/text.test.ts has Terraform evaluate these forms.
function resolved(make: (text: string, count: number) => unknown) {
  const stack = newStack();
  new TerraformLocal(stack, 'out', make(variable(stack, 'x').stringValue, variable(stack, 'n', 'number').numberValue));
  return synth(stack).locals.out;
}

test('keys and values are escaped at any depth', () => {
  expect(resolved(() => escapeAll({ '${k}': [{ v: '%{v}' }] }))).toEqual({ '$${k}': [{ v: '%%{v}' }] });
});

test('a token inside literal braces, or after a dollar sign, keeps its own braces', () => {
  expect(resolved((x) => escapeAll(`\${file:${x}}`))).toBe('${"$"}{file:${var.x}}');
  expect(resolved((x, n) => escapeAll(`$${x} $${n}`))).toBe('${"$"}${var.x} ${"$"}${var.n}');
});

test('an expression quotes text, and nests in a CDKTF function', () => {
  expect(resolved((x) => hcl`upper(${`"${x}"\n`})`)).toBe('${upper("\\"${var.x}\\"\\n")}');
  expect(resolved((_x, n) => Fn.abs(hcl`${n} - ${1}` as any))).toBe('${abs((var.n - 1))}');
});
