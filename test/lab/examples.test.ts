import { App } from 'cdktf';
import { join } from 'node:path';
import { addExampleStacks } from '../../examples/stacks';
import { run, tempFolder } from './harness';

const outdir = tempFolder('examples');
const app = new App({ outdir });
addExampleStacks(app);
beforeAll(() => app.synth());

test.each(app.node.children.map(({ node }) => node.id))('the %s example passes terraform validate', async (name) => {
  const options = { cwd: join(outdir, 'stacks', name) };
  await run('terraform', ['init', '-backend=false'], options);
  expect(JSON.parse(await run('terraform', ['validate', '-json'], options))).toMatchObject({
    valid: true,
    diagnostics: [],
  });
});
