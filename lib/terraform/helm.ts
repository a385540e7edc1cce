import { join } from 'node:path';
import { AssetType, TerraformAsset, TerraformStack, Token } from 'cdktf';
import type { Construct } from 'constructs';
import { hcl } from './expression';

// lib/terraform and dist/terraform are equally far from the package's root.
const CHARTS = join(__dirname, '..', '..', 'charts');

/** One entry of a release's `values`, as JSON. Text stays as typed, and tokens resolve with their own types. */
export function helmValues(values: object): string {
  return Token.asString(hcl`jsonencode(${values})`);
}

/**
 * The path of a chart that ships in this package, copied once into each stack that uses it. The path is relative, so
 * it is the same on every machine, and it holds the chart's hash, so a changed chart upgrades its releases.
 */
export function bundledChart(scope: Construct, name: string): string {
  const stack = TerraformStack.of(scope);
  const id = `cdktf-placement-chart-${name}`;
  const existing = stack.node.tryFindChild(id) as TerraformAsset | undefined;
  const asset = existing ?? new TerraformAsset(stack, id, { path: join(CHARTS, name), type: AssetType.DIRECTORY });
  // Without "./", Helm reports a missing folder as a missing repository called "assets".
  return `./${asset.path}`;
}
