import { AwsProvider } from '@cdktf/provider-aws/lib/provider';
import { Vpc } from '@cdktf/provider-aws/lib/vpc';
import { Token } from 'cdktf';
import { FargateMultiAzProfiles } from '../../lib';
import { fargateSize } from '../../lib/model/fargate-limits';
import { wildcardMatches } from '../../lib/model/fargate-matching';
import { newStack, only, resources, synth, variable, warningIds } from '../support/synth';
import { A, C, D, namespaces, withProfiles, zones } from './support';

const PROFILE = 'aws_eks_fargate_profile';
const profilesOf = (props = {}) => resources(withProfiles(props).stack, PROFILE);
const stem = (profile: any) => profile.fargate_profile_name.split('-${')[0];

test('six namespaces in three zones take three zonal profiles, which sort first, and two fallbacks', () => {
  const { stack } = withProfiles();
  const profiles = resources(stack, PROFILE);
  const stems = profiles.map(stem);
  expect(stems).toEqual([
    `fargate-a-${A}`,
    `fargate-a-${C}`,
    `fargate-a-${D}`,
    'fargate-z-fallback-1',
    'fargate-z-fallback-2',
  ]);
  expect(stems.toSorted()).toEqual(stems);
  expect(profiles[1]).toMatchObject({
    selector: [{ namespace: '*', labels: { 'cdktf-placement/zone': C } }],
    subnet_ids: ['subnet-c'],
    lifecycle: { create_before_destroy: true },
  });
  expect(profiles[4]).toMatchObject({
    selector: [{ namespace: 'ns6' }],
    subnet_ids: ['subnet-a', 'subnet-c', 'subnet-d'],
  });
  expect(warningIds(stack)).toEqual([]);
  const { resource, data } = synth(stack);
  expect({ resource, data }).toMatchSnapshot();
});

test('reordering zones changes nothing, and appending a namespace only the last fallback', () => {
  expect(profilesOf({ zones: zones.toReversed() })).toEqual(profilesOf());
  expect(profilesOf({ selectors: namespaces(7) }).slice(0, 4)).toEqual(profilesOf().slice(0, 4));
});

test('a list token of subnets is flattened for the fallback', () => {
  const stack = newStack();
  withProfiles({ zones: [zones[0]!, { name: C, subnetIds: variable(stack, 'c', 'list(string)').listValue }] }, stack);
  expect(
    resources(stack, PROFILE)
      .map((profile) => profile.subnet_ids)
      .slice(1, 3),
  ).toEqual(['${flatten([var.c])}', '${flatten([["subnet-a"], var.c])}']);
});

test('confined profiles select the listed namespaces, and podLabels picks the right one', () => {
  const { stack, profiles } = withProfiles({ confineToNamespaces: true });
  expect(resources(stack, PROFILE)).toHaveLength(8);
  expect(warningIds(stack)).toEqual(['fargate-quota-headroom']);
  expect(profiles.zonalProfile(A, 'ns1').node.id).toBe(A);
  expect(profiles.zonalProfile(A, 'ns6').node.id).toBe(`${A}-2`);
  expect(() => profiles.podLabels(A)).toThrow('decides which of the profiles');
  expect(() => profiles.podLabels(A, 'other')).toThrow('outside the confined zonal profiles');
});

test('pod labels name the profile, and an unknown zone or namespace is refused', () => {
  const { profiles } = withProfiles();
  expect(Object.keys(profiles.podLabels(C))).toEqual(['cdktf-placement/zone', 'eks.amazonaws.com/fargate-profile']);
  expect(Token.isUnresolved(profiles.fallbackPodLabels('ns6')['eks.amazonaws.com/fargate-profile'])).toBe(true);
  expect(() => profiles.podLabels('ap-northeast-1b')).toThrow(`Use one of: "${A}"`);
  expect(() => profiles.fallbackPodLabels('other')).toThrow('has no selector');
});

test('the role trusts this cluster alone, in the real partition, and profiles wait for its policies', () => {
  const boundary = 'arn:aws:iam::111122223333:policy/boundary';
  const logging = 'arn:aws:iam::111122223333:policy/logging';
  const { stack } = withProfiles({ podExecutionRole: { permissionsBoundary: boundary, policyArns: { logging } } });
  const role = only(stack, 'aws_iam_role');
  expect(role.permissions_boundary).toBe(boundary);
  expect(role.assume_role_policy).toMatch(
    /arn:\$\{data\.aws_partition\.[^}]+\}:eks:ap-northeast-1:.*:fargateprofile\/prod\/\*/,
  );
  expect(resources(stack, 'aws_iam_role_policy_attachment').map((a) => a.policy_arn)).toContain(logging);
  expect(resources(stack, PROFILE)[0].depends_on).toHaveLength(2);
});

test('an own role is used as it is', () => {
  const arn = 'arn:aws-cn:iam::111122223333:role/mine';
  const { stack } = withProfiles({ podExecutionRole: { arn } });
  expect(Object.keys(synth(stack).resource)).toEqual([PROFILE]);
  expect(resources(stack, PROFILE)[0].pod_execution_role_arn).toBe(arn);
});

test('provider reaches every child, and dependsOn every resource', () => {
  const stack = newStack();
  const vpc = new Vpc(stack, 'vpc', {});
  withProfiles({ provider: new AwsProvider(stack, 'other', { alias: 'other' }), dependsOn: [vpc] }, stack);
  const { resource, data } = synth(stack);
  const blocks = (section: any) =>
    Object.values({ ...section, aws_vpc: {} }).flatMap((byId: any) => Object.values<any>(byId));
  expect(new Set([...blocks(resource), ...blocks(data)].map((block) => block.provider))).toEqual(
    new Set(['aws.other']),
  );
  expect(blocks(resource).filter((block) => !block.depends_on.includes('aws_vpc.vpc'))).toEqual([]);
});

test.each<[object, string]>([
  [{ zones: zones.slice(0, 1) }, 'fewer than two zones'],
  [{ zones: [zones[0], zones[0]] }, 'a name in zones'],
  [{ zones: [zones[0], { name: C, subnetIds: ['subnet-a'] }] }, 'a subnet in zones ("subnet-a") occurs twice'],
  [{ zones: [zones[0], { name: C, subnetIds: [] }] }, 'zones[1].subnetIds ([]) is empty'],
  [{ zones: [zones[0], { name: 'apne1-az1', subnetIds: ['s'] }] }, 'not its id'],
  [{ zones: [zones[0], { name: 'us-east-1a', subnetIds: ['s'] }] }, 'is not in the region of'],
  [{ zones: ['a', 'b'].map((z) => ({ name: `us-gov-west-1${z}`, subnetIds: [z] })) }, 'GovCloud'],
  [{ zones: [zones[0], { name: Token.asString({ resolve: () => C }), subnetIds: ['s'] }] }, 'must be known at synth'],
  [{ selectors: namespaces(36) }, 'profileQuota (10) is too low for 11 profiles'],
  [{ selectors: [{ namespace: 'A' }] }, 'selectors[0].namespace ("A") is not valid'],
  [{ selectors: [{ namespace: 'a' }, { namespace: 'a' }] }, 'a selector ("a") occurs twice'],
  [{ selectors: [{ namespace: 'a', labels: Object.fromEntries([...'abcdef'].map((k) => [k, k])) }] }, 'has 6 labels'],
  [{ selectors: [{ namespace: 'a', labels: { 'cdktf-placement/zone': A } }] }, 'belongs to the zonal profiles'],
  [{ selectors: [], confineToNamespaces: true }, 'leaves the zonal profiles no namespace'],
  [{ namePrefix: 'eks' }, 'not with "eks-"'],
  [{ namePrefix: 'x'.repeat(37) }, 'at most 36 letters'],
  [{ podExecutionRole: { arn: 'my-role' } }, 'the ARN of an IAM role'],
  [{ podExecutionRole: { arn: 'arn:aws:iam::111122223333:role/r', policyArns: {} } }, 'is your own role'],
])('%j is refused before any child is made', (props, message) => {
  const stack = newStack();
  expect(() => withProfiles(props, stack)).toThrow(message);
  expect(stack.node.findChild('fargate').node.children).toEqual([]);
});

test('a raised quota takes more profiles', () => {
  const { stack } = withProfiles({ selectors: namespaces(36), profileQuota: 22 });
  expect([resources(stack, PROFILE).length, warningIds(stack)]).toEqual([11, []]);
});

test('a cluster takes one set of zonal profiles', () => {
  const { stack } = withProfiles();
  expect(() => new FargateMultiAzProfiles(stack, 'more', { clusterName: 'prod', zones })).toThrow('would shadow');
});

test.each([
  ['team-*', 'team-', 'yes'],
  ['*-prod', 'a-prod-prod', 'yes'],
  ['a?c', 'ac', 'no'],
  ['a*b*c', 'aXbXb', 'no'],
  ['a.c', 'abc', 'no'],
])('the pattern %s against %s is %s', (pattern, text, truth) => expect(wildcardMatches(pattern, text)).toBe(truth));

test.each([
  [0, 0, { vcpu: 0.25, memoryGb: 0.5 }],
  [0.25, 0.5, { vcpu: 0.25, memoryGb: 1 }],
  [1, 8, { vcpu: 2, memoryGb: 9 }],
  [5, 17, { vcpu: 8, memoryGb: 20 }],
  [16, 120, undefined],
])('%d cores and %d Gi are billed as %j', (cores, gi, size) => expect(fargateSize(cores, gi * 2 ** 30)).toEqual(size));
