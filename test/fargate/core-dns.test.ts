import { AwsProvider } from '@cdktf/provider-aws/lib/provider';
import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { TerraformResource, Token } from 'cdktf';
import { FargateAddonSpread, FargateCoreDns, type FargateCoreDnsProps, FargateMultiAzProfiles } from '../../lib';
import { newStack, only, synth, variable } from '../support/synth';

const [A, C, D] = ['ap-northeast-1a', 'ap-northeast-1c', 'ap-northeast-1d'] as const;
const zones = [A, C, D].map((name, index) => ({ name, subnetIds: [`subnet-0000000${index}`] }));
const corefile = (...plugins: string[]) => `.:53 {\n${plugins.map((plugin) => `  ${plugin}\n`).join('')}}\n`;

function setUp() {
  const stack = newStack();
  const profiles = new FargateMultiAzProfiles(stack, 'fargate', { clusterName: 'shop', zones });
  const dns = (props: Partial<FargateCoreDnsProps> = {}) => new FargateCoreDns(stack, 'dns', { profiles, ...props });
  return { stack, profiles, dns, configuration: (): string => only(stack, 'aws_eks_addon').configuration_values };
}

test('is the add-on, pinned to the first zone and made after the profiles, and its copies', () => {
  const { stack, dns, configuration } = setUp();
  dns();
  const addon = only(stack, 'aws_eks_addon');
  expect(addon).toMatchObject({
    addon_name: 'coredns',
    cluster_name: 'shop',
    resolve_conflicts_on_create: 'OVERWRITE',
  });
  expect(addon.depends_on).toHaveLength(3);
  expect(configuration()).toContain('"computeType" = "fargate", "replicaCount" = 1');
  expect(configuration()).toContain(`"cdktf-placement/zone" = "${A}"`);
  expect(only(stack, 'helm_release')).toMatchObject({ name: 'coredns-copies', namespace: 'kube-system' });
  expect(addon).toMatchSnapshot();
});

test('keeps its logical ids', () => {
  const { stack, dns } = setUp();
  dns();
  const { aws_eks_addon, helm_release } = synth(stack).resource;
  expect(Object.keys({ ...aws_eks_addon, ...helm_release })).toEqual(['dns_addon_A224DBC2', 'dns_copies_39DC9B07']);
});

test("the copies follow the add-on's own attributes, so that overrides reach them too", () => {
  const { stack, dns } = setUp();
  const { addon } = dns();
  for (const attribute of ['arn', 'addon_version', 'configuration_values']) {
    expect(only(stack, 'helm_release').values[0]).toContain(`aws_eks_addon.${addon.friendlyUniqueId}.${attribute}`);
  }
});

test.each<[Partial<FargateCoreDnsProps>, string, number]>([
  [{ replicas: 1, zone: D }, D, 1],
  [{ replicas: 4 }, A, 2],
  [{ replicas: 6, outOfServiceZones: [C] }, A, 3],
  [{ outOfServiceZones: [A] }, C, 2],
  [{ zone: D, outOfServiceZones: [A, D] }, C, 3],
])('with %j the add-on runs in %s with %d', (props, zone, count) => {
  const { stack, dns, configuration } = setUp();
  expect(dns(props).zone).toBe(zone);
  expect(configuration()).toContain(`"replicaCount" = ${count}, "podLabels" = {"cdktf-placement/zone" = "${zone}"`);
  expect(only(stack, 'helm_release').values[0]).toContain(`"originalZone" = "${zone}"`);
});

test('passes the settings on, with text as typed', () => {
  const { stack, dns, configuration } = setUp();
  dns({
    version: 'v1.11.4-eksbuild.2',
    resources: { requests: { cpu: '250m', memory: '256M' }, limits: { cpu: undefined, memory: '256M' } },
    corefile: corefile('health { # drains first', '}', 'ready :8181', 'log . "${x}"'),
    podLabels: { team: 'platform' },
    podAnnotations: { note: 'n' },
    disruptionBudget: { minAvailable: 2 },
    preserve: true,
    tags: { Owner: '${me}' },
    timeoutSeconds: 900,
  });
  expect(only(stack, 'aws_eks_addon')).toMatchObject({
    addon_version: 'v1.11.4-eksbuild.2',
    preserve: true,
    tags: { Owner: '$${me}' },
    timeouts: { create: '900s', update: '900s' },
  });
  expect(configuration()).toContain('"podLabels" = {"team" = "platform", "cdktf-placement/zone"');
  expect(configuration()).toContain('"podAnnotations" = {"note" = "n"}');
  expect(configuration()).toContain('"limits" = {"memory" = "256M"}');
  expect(configuration()).toContain('log . \\"\\u0024{x}\\"');
  expect(configuration()).toContain('"podDisruptionBudget" = {"enabled" = true, "minAvailable" = 2}');
  expect(only(stack, 'helm_release').timeout).toBe(900);
  expect(only(stack, 'helm_release').values[0]).not.toContain('disruptionBudget');
});

test('takes tokens', () => {
  const { stack, dns, configuration } = setUp();
  dns({
    replicas: variable(stack, 'replicas', 'number').numberValue,
    version: variable(stack, 'release').stringValue,
    corefile: variable(stack, 'corefile').stringValue,
    podLabels: Token.asStringMap(variable(stack, 'labels', 'map(string)').value),
    resources: { requests: { memory: variable(stack, 'memory').stringValue } },
    disruptionBudget: { maxUnavailable: variable(stack, 'down').stringValue },
  });
  for (const part of [
    'ceil(var.replicas / 3)',
    'var.corefile',
    'merge([var.labels',
    'var.memory',
    'tonumber(var.down)',
  ]) {
    expect(configuration()).toContain(part);
  }
});

test('each resource gets its own provider, and both get dependsOn', () => {
  const { stack, dns } = setUp();
  dns({
    provider: new AwsProvider(stack, 'other-aws', { alias: 'other' }),
    helmProvider: new HelmProvider(stack, 'other-helm', { alias: 'other' }),
    dependsOn: [new TerraformResource(stack, 'first', { terraformResourceType: 'terraform_data' })],
  });
  const depends_on = expect.arrayContaining(['terraform_data.first']);
  expect(only(stack, 'aws_eks_addon')).toMatchObject({ provider: 'aws.other', depends_on });
  expect(only(stack, 'helm_release')).toMatchObject({ provider: 'helm.other', depends_on });
});

test.each<[object, string]>([
  [{ profiles: {} }, 'profiles must be a FargateMultiAzProfiles'],
  [{ replicas: 0 }, 'replicas (0) is not allowed'],
  [{ version: '1.11.4' }, 'version ("1.11.4") is not valid'],
  [{ zone: 'nowhere' }, 'is not a known choice'],
  [{ corefile: corefile('health') }, 'corefile has no "ready" plugin'],
  [{ corefile: corefile('ready', '# health') }, 'corefile has no "health" plugin'],
  [{ corefile: corefile('ready', 'health :9090') }, 'has no "health" plugin on port 8080'],
  [{ corefile: 53 }, 'corefile must be a string'],
  [{ resources: { requests: { memory: '256Mi' } } }, 'is above resources.limits.memory ("170Mi")'],
  [{ resources: { limits: { cpu: '50m' } } }, 'is above resources.limits.cpu ("50m")'],
  [{ resources: { limits: { memory: 'lots' } } }, 'is not a quantity'],
  [{ resources: { requests: { cpu: 1 } } }, 'must be a string'],
  [{ resources: { requests: { gpu: '1' } } }, 'resources.requests.gpu is not a prop'],
  [{ podLabels: { 'k8s-app': 'dns' } }, 'is set for you'],
  [{ podLabels: { 'cdktf-placement/zone': C } }, 'is set for you'],
  [{ podAnnotations: { 'eks.amazonaws.com/compute-type': 'ec2' } }, 'decides whether the pods run on Fargate'],
  [{ disruptionBudget: { minAvailable: 3 } }, 'would block every drain at 3 replicas'],
  [{ preserve: 'yes' }, 'is not a boolean'],
  [{ replicaCount: 3 }, 'replicaCount is not a prop'],
])('refuses %j before it makes anything', (props, message) => {
  const { stack, dns } = setUp();
  const before = stack.node.findAll().length;
  expect(() => dns(props)).toThrow(message);
  expect(stack.node.findAll()).toHaveLength(before + 1);
});

test.each([
  ['provider', HelmProvider, 'aws'],
  ['helmProvider', AwsProvider, 'helm'],
])('refuses the wrong kind of %s', (prop, Provider, wanted) => {
  const { stack, dns } = setUp();
  expect(() => dns({ [prop]: new Provider(stack, 'other', { alias: 'other' }) })).toThrow(`Pass the "${wanted}"`);
});

test('CoreDNS cannot be copied a second time', () => {
  const { stack, profiles, dns } = setUp();
  dns();
  const props = { profiles, namespace: 'kube-system', deployment: 'coredns', revision: 1 };
  expect(() => new FargateAddonSpread(stack, 'again', props)).toThrow('is already copied by test/dns');
});
