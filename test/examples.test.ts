import { App, type TerraformStack } from 'cdktf';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { addExampleStacks } from '../examples/stacks';
import { jsonOf } from './support/command';
import { annotations } from './support/synth';

const outdir = mkdtempSync(join(tmpdir(), 'examples-'));
afterAll(() => rmSync(outdir, { recursive: true }));

const app = new App({ outdir });
addExampleStacks(app);
const stacks = app.node.children as TerraformStack[];

test('every example synthesizes resources, with no warning', () => {
  app.synth();
  for (const stack of stacks) expect(stack.toTerraform().resource).toBeDefined();
  expect(annotations(app, 'warn')).toEqual([]);
});

test('the checks find no fault in any example', async () => {
  app.synth();
  const { findings } = await jsonOf('check', outdir);
  expect(findings.filter(({ severity }: any) => severity !== 'info')).toEqual([]);
});
