import { EksFargateProfile } from '@cdktf/provider-aws/lib/eks-fargate-profile';
import { DeploymentV1 } from '@cdktf/provider-kubernetes/lib/deployment-v1';
import { TerraformVariable } from 'cdktf';
import { FargateMultiAzProfiles, type FargateMultiAzProfilesProps, FargateSpreadDeployment } from '../../lib';
import { containers } from '../support/containers';
import { type Build, useLab, useMoto } from './harness';

const lab = useLab();
const aws = useMoto();
const [A, C, D] = ['ap-northeast-1a', 'ap-northeast-1c', 'ap-northeast-1d'];

// Any node will do: on Fargate the profile decides the zone, and that is worked out from what moto and the API return.
beforeEach(() => lab.addZones({ fargate: 1 }));

function application(profileProps: FargateMultiAzProfilesProps, outOfServiceZones?: string[]): Build {
  return (stack) => {
    aws.provider(stack);
    const profiles = new FargateMultiAzProfiles(stack, 'fargate', {
      selectors: [{ namespace: 'default' }],
      ...profileProps,
    });
    const replicas = new TerraformVariable(stack, 'replicas', { default: 6 }).numberValue;
    new FargateSpreadDeployment(stack, 'api', { profiles, replicas, containers: containers(), outOfServiceZones });
  };
}

test('six replicas are 2/2/2 under one budget, move to a successor profile, and leave a zone on request', async () => {
  const cluster = await aws.cluster();
  const spread = async () => aws.fargateZones('lab', await lab.pods());
  const tf = lab.terraform();
  await tf.apply(application(cluster));
  expect(await spread()).toEqual({ [A]: 2, [C]: 2, [D]: 2 });
  await lab.placement('api');
  expect(await lab.api.list('/apis/policy/v1/poddisruptionbudgets')).toMatchObject([{ status: { expectedPods: 6 } }]);
  expect((await tf.plan(application({ ...cluster, zones: cluster.zones.toReversed() }))).changes).toEqual([]);

  const [, ...unchanged] = cluster.zones;
  const moved = { ...cluster, zones: [(await aws.cluster('other')).zones[0]!, ...unchanged] };
  const log = await tf.apply(application(moved));
  const steps = [
    /aws_eks_fargate_profile\.fargate_ap-northeast-1a\S+: Creation complete/,
    /kubernetes_deployment_v1\.api_deployment-ap-northeast-1a\S+: Modifications complete/,
    /aws_eks_fargate_profile\.fargate_ap-northeast-1a\S+ \(deposed object \w+\): Destroying/,
  ].map((step) => log.search(step));
  expect(steps).not.toContain(-1);
  expect(steps).toEqual(steps.toSorted((a, b) => a - b));
  expect(log).not.toMatch(/ap-northeast-1c\S+: (Creating|Modifying)/);
  expect(await spread()).toEqual({ [A]: 2, [C]: 2, [D]: 2 });

  await tf.apply(application(moved, [C]));
  await lab.placement('api');
  expect(await spread()).toEqual({ [A]: 3, [D]: 3 });
});

test('the plan fails on a subnet in the wrong zone, and on a zone without Fargate', async () => {
  const { clusterName, zones } = await aws.cluster();
  const [a, c, d] = zones;
  const swapped = [{ ...a!, subnetIds: c!.subnetIds }, { ...c!, subnetIds: a!.subnetIds }, d!];
  const plan = lab.terraform().plan(application({ clusterName, zones: swapped, unsupportedZoneIds: ['apne1-az2'] }));
  const message = await plan.then(
    () => 'The plan passed.',
    (error) => error.message.replace(/\s+/g, ' '),
  );
  expect(message).toContain(
    `lab/fargate: these subnets are listed under ${A}, but are not in that zone: ${c!.subnetIds[0]}.`,
  );
  expect(message).toContain(`${D} is apne1-az2 in this account, where EKS has no Fargate`);
});

test('control: per-zone profiles with the same selector put every pod in one zone', async () => {
  const { clusterName, zones } = await aws.cluster();
  await lab.terraform().apply((stack) => {
    aws.provider(stack);
    for (const { name, subnetIds } of zones) {
      new EksFargateProfile(stack, name, {
        clusterName,
        fargateProfileName: `kube-system-${name.slice(-2)}`,
        podExecutionRoleArn: 'arn:aws:iam::123456789012:role/pods',
        subnetIds,
        selector: [{ namespace: 'kube-system' }],
      });
    }
    const labels = { 'k8s-app': 'kube-dns' };
    const template = { metadata: { labels }, spec: { container: containers() } };
    const spec = { replicas: '4', selector: { matchLabels: labels }, template };
    new DeploymentV1(stack, 'coredns', { metadata: { name: 'coredns', namespace: 'kube-system' }, spec });
  });
  expect(await aws.fargateZones(clusterName, await lab.pods())).toEqual({ [A]: 4 });
});
