import { fargateRules } from '../../lib/checks/rules/fargate';
import { deployment, findingsInHcl, node, nodes } from '../support/manifests';
import { casesFor, onHost } from './fault-cases';

const { own, verdicts } = casesFor(fargateRules);
const ZONE = 'topology.kubernetes.io/zone';
const PIN = 'cdktf-placement/zone';

interface ProfileOptions {
  selectors?: [namespace: string, labels?: object][];
  subnets?: string[];
  cluster?: string;
  lifecycle?: string;
  timeouts?: string;
}

let serial = 0;
function profile(name: string, options: ProfileOptions = {}): string {
  const { selectors = [['default']], subnets = ['subnet-a', 'subnet-b'], cluster = 'main' } = options;
  const blocks = selectors.map(
    ([namespace, labels = {}]) => `selector {\nnamespace = "${namespace}"\nlabels = ${JSON.stringify(labels)}\n}`,
  );
  return `resource "aws_eks_fargate_profile" "p${serial++}" {
    cluster_name = "${cluster}"
    fargate_profile_name = "${name}"
    subnet_ids = ${JSON.stringify(subnets)}
    ${blocks.join('\n')}
    ${options.timeouts ?? 'timeouts { delete = "60m" }'}
    ${options.lifecycle ?? 'lifecycle { create_before_destroy = true }'}
  }`;
}
const manifest = (object: object) =>
  `resource "kubernetes_manifest" "m${serial++}" {\nmanifest = ${JSON.stringify(object)}\n}`;
const app = (options: object = {}, name = 'api') =>
  manifest(deployment(name, { replicas: 1, namespace: 'default', ...options }));
const zonal = (zone: string) =>
  profile(`a-${zone}`, { selectors: [['*', { [PIN]: zone }]], subnets: [`subnet-${zone}`] });
const pinned = (zone: string, name = 'api') => app({ replicas: 2, labels: { app: 'api', [PIN]: zone } }, name);
const container = (fields: object) => app({ pod: { containers: [{ name: 'api', ...fields }] } });
const CLUSTER = 'resource "aws_eks_cluster" "main" { name = "main" }';
const NODE_GROUP = 'resource "aws_eks_node_group" "main" { cluster_name = "main" }';
const all = profile('all');

const check = (parts: string[], nodeList?: object[]) => findingsInHcl(parts.join('\n'), nodeList);

function fault(name: string, gives: string, says: string, faulty: string[], mended: string[]): void {
  test(name, async () => {
    const found = own(await check(faulty));
    expect(verdicts(found)).toEqual([gives.replace(' ', ' fargate-')]);
    expect(found[0]?.message).toContain(says);
    expect(verdicts(await check(mended))).toEqual([]);
  });
}

function gives(name: string, parts: string[], expected: string[], nodeList?: object[]): void {
  test(name, async () => expect(verdicts(await check(parts, nodeList))).toEqual(expected));
}

describe('profiles that overlap', () => {
  const same = (name: string, zone: string, cluster?: string) =>
    profile(name, { subnets: [`subnet-${zone}`], cluster });
  fault(
    'per-zone profiles with one selector fill one zone',
    'error profile-shadowed',
    '"a" takes every one of them, and they all land in the zone of subnet-a',
    [same('c', 'c'), same('a', 'a'), same('b', 'b'), app({ replicas: 3 })],
    [zonal('a'), zonal('b'), profile('z-fallback')],
  );
  fault(
    'the first of two equal profiles lends its role',
    'warning profile-shadowed',
    '"all" takes every one',
    [profile('other'), all],
    [all, profile('other', { selectors: [['shop']] })],
  );
  fault(
    'a fallback sorts before the zonal profile',
    'warning profile-shadowed',
    '"0-all"',
    [zonal('a'), profile('0-all', { selectors: [['*']] })],
    [zonal('a'), profile('z-all', { selectors: [['*']] })],
  );
  fault(
    'equal selectors shadow each other in any order',
    'error profile-shadowed',
    'not known before apply',
    [same('${var.a}', 'a'), same('${var.b}', 'b')],
    [same('${var.a}', 'a')],
  );
  gives('clusters do not share profiles', [same('a', 'a'), same('b', 'b', 'other')], []);
  gives(
    'a pod may name the later profile',
    [same('a', 'a'), same('b', 'b'), app({ labels: { 'eks.amazonaws.com/fargate-profile': 'b' } })],
    [],
  );
});

describe('zones', () => {
  const spread = app({
    replicas: 2,
    pod: {
      topologySpreadConstraints: [
        {
          maxSkew: 1,
          topologyKey: ZONE,
          whenUnsatisfiable: 'DoNotSchedule',
          labelSelector: { matchLabels: { app: 'api' } },
        },
      ],
    },
  });
  const perZone = [zonal('a'), zonal('b'), pinned('a', 'east'), pinned('b', 'west')];
  const apart = (key?: string) => app({ pod: { affinity: { podAntiAffinity: onHost('api', key) } } });
  fault(
    'one profile with two subnets promises no spread',
    'info zones-not-spread',
    'may share a zone',
    [all, app({ replicas: 2 })],
    perZone,
  );
  fault(
    "all replicas sit in one zone's profile",
    'warning zones-not-spread',
    'all 2 replicas',
    [zonal('a'), zonal('b'), pinned('a')],
    perZone,
  );
  fault(
    'a required spread is ignored',
    'error ignores-rules',
    `topologySpreadConstraints on ${ZONE}`,
    [all, spread],
    perZone,
  );
  fault(
    'anti-affinity between zones is ignored',
    'error ignores-rules',
    'podAntiAffinity',
    [all, apart(ZONE)],
    [all, apart()],
  );
  fault('a zone label has no profile', 'error zone-without-profile', '"c"', [zonal('a'), pinned('c')], perZone);
  gives(
    'a fallback takes pods whose zone has no profile',
    [zonal('a'), all, pinned('c')],
    ['warning fargate-zone-without-profile'],
  );
  gives(
    'an unknown selector leaves ignored rules open',
    [profile('all', { selectors: [['${var.namespace}']] }), spread],
    ['info fargate-ignores-rules'],
  );
  gives('pods on nodes keep their rules', [profile('all', { selectors: [['shop']] }), spread], []);
});

describe('pods with no profile', () => {
  const stray = app({ namespace: 'shop' });
  const naming = (name: string) => app({ labels: { 'eks.amazonaws.com/fargate-profile': name } });
  fault(
    'the cluster has nothing else',
    'error no-profile',
    'stay Pending',
    [CLUSTER, all, stray],
    [CLUSTER, NODE_GROUP, all, stray],
  );
  fault('the named profile is not there', 'error no-profile', '"gone"', [all, naming('gone')], [all, naming('all')]);
  gives('the cluster may have nodes from elsewhere', [all, stray], []);
  gives('the node list shows ordinary nodes', [CLUSTER, all, stray], [], nodes({ a: 1 }));
  gives(
    'the node list shows only Fargate',
    [all, stray],
    ['error fargate-no-profile'],
    [node('f', { zone: 'a', labels: { 'eks.amazonaws.com/compute-type': 'fargate' } })],
  );
});

describe('pods that Fargate cannot run', () => {
  const onNodes = app({ pod: { hostNetwork: true, nodeSelector: { 'eks.amazonaws.com/nodegroup': 'main' } } });
  const fine = [all, app({ pod: { nodeSelector: { 'kubernetes.io/os': 'linux' } } })];
  const requesting = (requests: object) => [all, container({ resources: { requests } })];
  fault(
    'a pod meant for nodes is captured',
    'error cannot-run',
    'never handed to the ordinary nodes',
    [NODE_GROUP, all, onNodes],
    [NODE_GROUP, profile('all', { selectors: [['default', { fargate: 'yes' }]] }), onNodes],
  );
  fault(
    'a container is privileged',
    'error cannot-run',
    'privileged',
    [all, container({ securityContext: { privileged: true } })],
    fine,
  );
  fault('a container needs a GPU', 'error cannot-run', 'nvidia.com/gpu', requesting({ 'nvidia.com/gpu': 1 }), fine);
  fault(
    'a DaemonSet has no node',
    'error cannot-run',
    'no DaemonSets',
    [CLUSTER, all, app({ kind: 'DaemonSet' })],
    [CLUSTER, NODE_GROUP, all, app({ kind: 'DaemonSet' })],
  );
  fault(
    'the pod is above the largest size',
    'error pod-too-large',
    '120Gi',
    requesting({ memory: '120Gi' }),
    requesting({ memory: '119Gi' }),
  );
  fault(
    'the pod needs too much storage',
    'error pod-too-large',
    '175Gi',
    requesting({ 'ephemeral-storage': '176Gi' }),
    requesting({ 'ephemeral-storage': '175Gi' }),
  );
});

describe('limits', () => {
  const numbers = (length: number) => Array.from({ length }, (_, index) => `n${index}`);
  const many = (count: number) => numbers(count).map((name) => profile(name, { selectors: [[name]] }));
  const selecting = (count: number) => [profile('all', { selectors: numbers(count).map((name) => [name]) })];
  const labelled = (count: number) => [
    profile('all', { selectors: [['default', Object.fromEntries(numbers(count).map((key) => [key, 'x']))]] }),
  ];
  fault(
    'the name has the reserved prefix',
    'error profile-limits',
    '"eks-"',
    [profile('eks-${var.name}')],
    [profile('${var.name}')],
  );
  fault(
    'the name is too long',
    'error profile-limits',
    '101 characters',
    [profile('a'.repeat(101))],
    [profile('a'.repeat(63))],
  );
  fault('there are too many profiles', 'warning profile-limits', '11 Fargate profiles', many(11), many(10));
  fault('there are too many selectors', 'error profile-limits', '6 selectors', selecting(6), selecting(5));
  fault('there are too many labels', 'warning profile-limits', '6 labels', labelled(6), labelled(5));
  fault(
    'a change would delete the profile first',
    'info replacement-gap',
    'all its pods',
    [profile('all', { lifecycle: '' })],
    [all],
  );
});

describe('the CoreDNS add-on', () => {
  const addon = (configuration: object) => `resource "aws_eks_addon" "coredns" {
    cluster_name = "main"
    addon_name = "coredns"
    configuration_values = jsonencode(${JSON.stringify(configuration)})
  }`;
  const labelSelector = { matchLabels: { 'k8s-app': 'kube-dns' } };

  test('three profiles for kube-system put it in one zone, whatever its rules say', async () => {
    const term = { labelSelector, topologyKey: 'kubernetes.io/hostname' };
    const found = own(
      await check([
        ...['a', 'c', 'd'].map((zone) =>
          profile(`kube-system-1${zone}`, { selectors: [['kube-system']], subnets: [`subnet-${zone}`] }),
        ),
        ...['observability', 'argo-rollouts', 'kyverno'].map((name) => profile(name, { selectors: [[name]] })),
        ...['abc-application', 'default'].map((name) =>
          profile(name, { selectors: [[name, { tenant: 'tcs', zone: 'abc-iac' }]] }),
        ),
        addon({
          computeType: 'Fargate',
          replicaCount: 4,
          topologySpreadConstraints: [
            { maxSkew: 1, topologyKey: ZONE, whenUnsatisfiable: 'ScheduleAnyway', labelSelector },
          ],
          affinity: {
            podAffinity: {
              requiredDuringSchedulingIgnoredDuringExecution: [
                {
                  ...term,
                  labelSelector: { matchExpressions: [{ key: 'k8s-app', operator: 'NotIn', values: ['kube-dns'] }] },
                },
              ],
            },
            podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] },
          },
        }),
      ]),
    );
    expect(verdicts(found).sort()).toEqual([
      'error fargate-ignores-rules',
      'error fargate-profile-shadowed',
      'info fargate-addon-before-profile',
    ]);
    const text = found.map(({ message }) => message).join('\n');
    expect(text).toContain('"kube-system-1a" takes every one of them');
    expect(text).toMatch(/topologySpreadConstraints.*podAntiAffinity.*podAffinity.*coredns add-on/);
  });

  test("a second budget beside the add-on's own blocks eviction", async () => {
    const budget = manifest({
      apiVersion: 'policy/v1',
      kind: 'PodDisruptionBudget',
      metadata: { name: 'dns', namespace: 'kube-system' },
      spec: { maxUnavailable: 1, selector: labelSelector },
    });
    const rules = async (...parts: string[]) => (await check(parts)).map(({ rule }) => rule);
    expect(await rules(addon({}), budget)).toContain('budgets-overlap');
    expect(await rules(addon({ podDisruptionBudget: { maxUnavailable: 1 } }))).not.toContain('budgets-overlap');
    const overlap = async (configuration: object) =>
      (await check([addon(configuration), budget])).find(({ rule }) => rule === 'budgets-overlap')?.severity;
    expect(await overlap({})).toBe('error');
    expect(await overlap({ podDisruptionBudget: { enabled: false } })).toBe('info');
  });

  test("the add-on's own budget can block drains", async () => {
    const rules = async (minAvailable: number) =>
      (await check([addon({ podDisruptionBudget: { minAvailable } })])).map(({ rule }) => rule);
    expect(await rules(2)).toEqual(['budget-blocks-drains']);
    expect(await rules(1)).toEqual([]);
  });
});

describe('what fails only at apply time', () => {
  const inSubnet = (settings: string) => [
    `resource "aws_subnet" "a" { ${settings} }`,
    profile('apps', { subnets: ['${aws_subnet.a.id}'] }),
  ];
  fault('the default delete timeout', 'info delete-timeout', '10 minutes', [profile('a', { timeouts: '' })], [all]);
  fault(
    'a zone without Fargate',
    'error profile-limits',
    'not offered in cac1-az3',
    inSubnet('availability_zone_id = "cac1-az3"'),
    inSubnet('availability_zone_id = "cac1-az1"'),
  );
  fault(
    'a subnet that hands out public addresses',
    'warning profile-limits',
    'look public',
    inSubnet('map_public_ip_on_launch = true'),
    inSubnet('map_public_ip_on_launch = false'),
  );
  fault(
    "the VPC module's public subnets",
    'warning profile-limits',
    'module.vpc.public_subnets',
    [profile('apps', { subnets: ['${module.vpc.public_subnets[0]}'] })],
    [profile('apps', { subnets: ['${module.vpc.private_subnets[0]}'] })],
  );
});
