import { asHcl, asTerraformJson, asYaml, manifests } from './inputs';
import { COMMAND, format, measure, row, scratchPath, table } from './measure';

export function benchCheck(): void {
  table('cdktf-placement check', 'Workloads', 'cdk.tf.json', 'YAML', 'HCL');
  for (const count of [1, 1_000, 10_000]) {
    const objects = manifests(count);
    const files = [
      scratchPath('cdk.tf.json', asTerraformJson(objects)),
      scratchPath('all.yaml', asYaml(objects)),
      scratchPath('main.tf', asHcl(objects)),
    ];
    row(
      count,
      ...measure(
        files.map((file) => [COMMAND, 'check', file]),
        count > 1_000 ? 1 : 5,
      ).map(format),
    );
  }
}
