import { findingsInHcl } from '../support/manifests';

async function severities(rule: string, ...parts: string[]): Promise<string[]> {
  return (await findingsInHcl(parts.join('\n'))).filter((each) => each.rule === rule).map(({ severity }) => severity);
}

describe('an add-on on Fargate', () => {
  const RULE = 'fargate-addon-before-profile';
  const cluster = 'resource "aws_eks_cluster" "main" { name = "main" }';
  const profile = `resource "aws_eks_fargate_profile" "system" {
    count = 1
    cluster_name = "main"
    fargate_profile_name = "system"
    selector { namespace = "kube-system" }
  }`;
  const addon = (extra = '') => `resource "aws_eks_addon" "dns" {
    cluster_name = "main"
    addon_name = "coredns"
    ${extra}
  }`;

  test('must wait for its profile', async () => {
    const found = await findingsInHcl([cluster, profile, addon('depends_on = [aws_eks_cluster.main]')].join('\n'));
    expect(found.find(({ rule }) => rule === RULE)).toMatchObject({
      severity: 'warning',
      fix: "Add aws_eks_fargate_profile.system to the add-on's depends_on.",
    });
    expect(await severities(RULE, cluster, profile, addon('depends_on = [aws_eks_fargate_profile.system]'))).toEqual(
      [],
    );
  });

  test('may wait through locals and other resources', async () => {
    const chain = `locals { arn = aws_eks_fargate_profile.system[0].arn }
      resource "time_sleep" "settle" { triggers = { arn = local.arn } }`;
    expect(await severities(RULE, cluster, profile, chain, addon('depends_on = [time_sleep.settle]'))).toEqual([]);
  });

  test('need not wait when other nodes can run it', async () => {
    const group = 'resource "aws_eks_node_group" "main" { cluster_name = "main" }';
    expect(await severities(RULE, cluster, group, profile, addon())).toEqual([]);
    expect(await severities(RULE, profile, addon())).toEqual(['info']);
  });
});

test('a claim that waits for its pod hangs only if the pod waits for it', async () => {
  const check = (claimName: string) =>
    severities(
      'claim-wait-never-ends',
      `resource "kubernetes_storage_class_v1" "ebs" {
        metadata { name = "ebs" }
        volume_binding_mode = "WaitForFirstConsumer"
      }
      resource "kubernetes_persistent_volume_claim_v1" "data" {
        metadata { name = "data" }
        spec { storage_class_name = "ebs" }
      }
      resource "kubernetes_pod_v1" "db" {
        metadata { name = "db" }
        spec {
          volume {
            name = "data"
            persistent_volume_claim { claim_name = ${claimName} }
          }
        }
      }`,
    );
  expect(await check('kubernetes_persistent_volume_claim_v1.data.metadata[0].name')).toEqual(['warning']);
  expect(await check('"data"')).toEqual([]);
});
