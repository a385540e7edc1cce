import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AwsProvider } from '@cdktf/provider-aws/lib/provider';
import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { App, TerraformAsset, TerraformResource, TerraformStack } from 'cdktf';
import { FargateAddonSpread, type FargateAddonSpreadProps, FargateMultiAzProfiles } from '../../lib';
import { newStack, only, resources, synth, variable, warningIds } from '../support/synth';

const [A, C, D] = ['ap-northeast-1a', 'ap-northeast-1c', 'ap-northeast-1d'] as const;
const zones = [A, C, D].map((name, index) => ({ name, subnetIds: [`subnet-0000000${index}`] }));

function setUp(stack = newStack(), profilesProps: object = {}) {
  const profiles = new FargateMultiAzProfiles(stack, 'fargate', { clusterName: 'shop', zones, ...profilesProps });
  const spread = (props: Partial<FargateAddonSpreadProps> = {}, id = 'lb', scope = stack) =>
    new FargateAddonSpread(scope, id, { profiles, namespace: 'kube-system', deployment: 'lb', revision: 1, ...props });
  return { stack, profiles, spread, values: (): string => only(stack, 'helm_release').values[0] };
}

test('is one release, which waits for the profiles and knows each zone by its own profile', () => {
  const { stack, profiles, spread, values } = setUp();
  expect(spread().zone).toBe(A);
  const { chart, ...release } = only(stack, 'helm_release');
  expect(release).toMatchObject({ name: 'lb-copies', namespace: 'kube-system' });
  expect(chart).toMatch(/^\.\/assets\/cdktf-placement-chart-deployment-copies\/[0-9A-F]{32}$/);
  expect(release.depends_on).toHaveLength(3);
  for (const zone of [A, C, D]) {
    const name = `aws_eks_fargate_profile.${profiles.zonalProfile(zone).friendlyUniqueId}.fargate_profile_name`;
    expect(values()).toContain(`"cdktf-placement/zone" = "${zone}", "eks.amazonaws.com/fargate-profile" = ${name}`);
  }
  expect(warningIds(stack)).toEqual([]);
  expect(release).toMatchSnapshot();
});

test('keeps its logical id', () => {
  const { stack, spread } = setUp();
  spread();
  expect(Object.keys(synth(stack).resource.helm_release)).toEqual(['lb_copies_8A28128E']);
});

test('passes on the zone, the total, the budget and a token for the revision', () => {
  const { stack, spread, values } = setUp();
  const revision = variable(stack, 'revision', 'number').numberValue;
  spread({ zone: C, replicas: 5, revision, disruptionBudget: { maxUnavailable: '2' }, outOfServiceZones: [D] });
  expect(values()).toContain(`"revision" = var.revision, "originalZone" = "${C}"`);
  expect(values()).toContain('"replicas" = 5, "disruptionBudget" = {"enabled" = true, "maxUnavailable" = 2}');
  expect(values().match(/(?<="inService" = )\w+/g)).toEqual(['true', 'true', 'false']);
});

test('hands provider, dependsOn and the waits to the release', () => {
  const { stack, spread } = setUp();
  const provider = new HelmProvider(stack, 'other', { alias: 'other' });
  const dependsOn = [new TerraformResource(stack, 'first', { terraformResourceType: 'terraform_data' })];
  spread({ provider, dependsOn, timeoutSeconds: 90, wait: true });
  expect(only(stack, 'helm_release')).toMatchObject({
    provider: 'helm.other',
    depends_on: expect.arrayContaining(['terraform_data.first']),
    timeout: 90,
    wait: true,
  });
});

test("long names give different release names within Helm's limit", () => {
  const { stack, spread } = setUp();
  for (const end of ['a', 'b']) spread({ deployment: 'x'.repeat(70) + end }, end);
  const names = resources(stack, 'helm_release').map(({ name }) => name);
  expect(names.map(({ length }) => length)).toEqual([53, 53]);
  expect(new Set(names).size).toBe(2);
});

test('each stack gets one copy of the chart, and may take its profiles from another stack', () => {
  const outdir = mkdtempSync(join(tmpdir(), 'addon-spread-'));
  try {
    const app = new App({ outdir });
    const [cluster, addOns] = [new TerraformStack(app, 'cluster'), new TerraformStack(app, 'add-ons')];
    new AwsProvider(cluster, 'aws');
    new HelmProvider(addOns, 'helm');
    const { spread } = setUp(cluster);
    for (const name of ['one', 'two']) spread({ deployment: name }, name, addOns);
    app.synth();

    const folder = join(outdir, 'stacks', 'add-ons');
    const releases: any[] = Object.values(
      JSON.parse(readFileSync(join(folder, 'cdk.tf.json'), 'utf8')).resource.helm_release,
    );
    expect(app.node.findAll().filter((each) => each instanceof TerraformAsset)).toHaveLength(1);
    expect(existsSync(join(folder, releases[0].chart, 'templates', 'copies.yaml'))).toBe(true);
    expect(releases[0].depends_on).toBeUndefined();
    expect(releases[0].values[0]).toContain('data.terraform_remote_state.');
  } finally {
    rmSync(outdir, { recursive: true });
  }
});

test.each([
  [[A], 'addon-zone-out-of-service'],
  [[C, D], 'addon-has-no-copies'],
])('warns when %j is out of service', (outOfServiceZones, id) => {
  expect(warningIds(setUp().spread({ outOfServiceZones }))).toEqual([id]);
});

test.each<[object, string]>([
  [{ profiles: undefined }, 'profiles must be a FargateMultiAzProfiles'],
  [{ namespace: undefined }, 'namespace (undefined) is required'],
  [{ namespace: 'Kube' }, 'namespace ("Kube") is not valid'],
  [{ deployment: '' }, 'deployment ("") is required'],
  [{ deployment: 'kube-system/lb' }, 'deployment ("kube-system/lb") is not valid'],
  [{ revision: undefined }, 'revision (undefined) is required. Pass a value that changes'],
  [{ revision: {} }, 'revision must be a string or a number'],
  [{ zone: 'ap-northeast-1b' }, 'zone ("ap-northeast-1b") is not a known choice'],
  [{ outOfServiceZones: [A, C, D] }, 'leaves no zone'],
  [{ replicas: 0 }, 'replicas (0) is not allowed'],
  [{ replicas: 3, disruptionBudget: { minAvailable: 3 } }, 'would block every drain'],
  [{ assumeSafeToCopy: 'yes' }, 'is not a boolean'],
  [{ wait: false, timeoutSeconds: 5 }, 'has no effect with wait: false'],
  [{ replica: 3 }, 'Did you mean replicas?'],
])('refuses %j before it makes anything', (props, message) => {
  const { stack, spread } = setUp();
  const before = stack.node.findAll().length;
  expect(() => spread(props)).toThrow(message);
  expect(stack.node.findAll()).toHaveLength(before + 1);
});

test('refuses a token for the zone, the wrong provider, and a namespace that no zonal profile takes', () => {
  const { stack, spread } = setUp(newStack(), { selectors: [{ namespace: 'kube-system' }], confineToNamespaces: true });
  const provider = new AwsProvider(stack, 'other', { alias: 'other' });
  expect(() => spread({ zone: variable(stack, 'zone').stringValue }, 'a')).toThrow('must be known at synth');
  expect(() => spread({ provider }, 'b')).toThrow('Pass the "helm" provider');
  expect(() => spread({ namespace: 'kyverno' }, 'c')).toThrow('namespace ("kyverno")');
});

test('refuses to copy one Deployment twice, unless in another cluster', () => {
  const { stack, spread } = setUp();
  spread();
  expect(() => spread({}, 'again')).toThrow('is already copied by test/lb');
  spread({ provider: new HelmProvider(stack, 'other', { alias: 'other' }) }, 'elsewhere');
});
