import { chooseProfile } from '../../lib/model/fargate-profiles';
import { isUnknown } from '../../lib/model/unknown';
import { readPlan } from '../../lib/readers/terraform';

// Plans from the real Terraform are read in test/lab/input-forms.test.ts.
function change(address: string, after: object | null, rest: object = {}): object {
  const [type, name] = address.split('.');
  return { address, mode: 'managed', type, name, change: { actions: ['create'], after, ...rest } };
}

function plan(changes: object[], configured: Record<string, object> = {}): object {
  const resources = Object.entries(configured).map(([address, rest]) => ({ address, ...rest }));
  return { format_version: '1.2', resource_changes: changes, configuration: { root_module: { resources } } };
}

const API = 'kubernetes_deployment_v1.api';
const metadata = [{ name: 'api', namespace: 'shop' }];
const withLabels = (labels: unknown) => ({ spec: [{ template: [{ metadata: [{ labels }] }] }] });
const references = (...list: string[]) => ({ references: list });

test('empty values are unset, and an empty block is not', () => {
  const spec = {
    node_name: '',
    affinity: [],
    container: [{ name: 'api', readiness_probe: [], port: [{ container_port: 80, host_port: 0 }] }],
    topology_spread_constraint: [{ min_domains: 0, label_selector: [] }, { label_selector: [null] }],
  };
  const [inventory] = readPlan(
    plan([change(API, { metadata, spec: [{ replicas: '0', template: [{ spec: [spec] }] }] })]),
  );
  expect(inventory!.workloads[0]).toMatchObject({
    replicas: 0,
    pod: {
      nodeName: undefined,
      containers: [{ hasReadinessProbe: false, ports: [{ hostPort: undefined }] }],
      spreadConstraints: [{ minDomains: undefined, selector: undefined }, { selector: [] }],
    },
  });
});

test('a computed field is unknown only when the configuration sets it', () => {
  const replicas = (spec: object) => {
    const changes = [change(API, { metadata, spec: [{}] }, { after_unknown: { spec: [{ replicas: true }] } })];
    return readPlan(plan(changes, { [API]: { expressions: { spec: [spec] } } }))[0]!.workloads[0]!.replicas;
  };
  expect(replicas({})).toBeUndefined();
  expect(replicas({ replicas: { constant_value: null } })).toBeUndefined();
  expect(isUnknown(replicas({ replicas: references('var.n') }))).toBe(true);
});

test('labels of two resources are not equal just because they refer to the same value', () => {
  const addresses = [API, 'kubernetes_deployment_v1.web'];
  const [inventory] = readPlan(
    plan(
      addresses.map((address) => change(address, withLabels({}), { after_unknown: withLabels({ app: true }) })),
      Object.fromEntries(
        addresses.map((each) => [each, { expressions: withLabels(references('random_id.x.hex', 'random_id.x')) }]),
      ),
    ),
  );
  expect(new Set(inventory!.workloads.map(({ pod }) => pod.labels.app)).size).toBe(2);
});

test('a new profile has the zones of its new subnets, and the name that a pod refers to', () => {
  const [profile, label] = ['aws_eks_fargate_profile.a', 'eks.amazonaws.com/fargate-profile'];
  const [inventory] = readPlan(
    plan(
      [
        change('aws_subnet.a', { availability_zone: 'a' }, { after_unknown: { id: true } }),
        change(
          profile,
          { selector: [{ namespace: 'shop', labels: null }] },
          { after_unknown: { fargate_profile_name: true, subnet_ids: true } },
        ),
        change(API, { metadata, ...withLabels({}) }, { after_unknown: withLabels({ [label]: true }) }),
        change(
          'helm_release.copies',
          { name: 'coredns-copies', chart: './assets/cdktf-placement-chart-deployment-copies/1' },
          { after_unknown: { values: true } },
        ),
      ],
      {
        [profile]: { expressions: { subnet_ids: references('aws_subnet.a.id', 'aws_subnet.a') } },
        [API]: { expressions: withLabels(references(`${profile}.fargate_profile_name`, profile, 'var.tenant')) },
      },
    ),
  );
  const { profiles, workloads, addonCopies } = inventory!;
  expect(chooseProfile(profiles, workloads[0]!).profile).toMatchObject({
    zones: ['a'],
    name: workloads[0]!.pod.labels[label],
  });
  expect(addonCopies).toMatchObject([{ deployment: 'coredns' }]);
});

test('what is deleted is skipped, and aliases are clusters', () => {
  const inventories = readPlan(
    plan(
      [
        change('kubernetes_pod.gone', null, { actions: ['delete'] }),
        change('kubernetes_pod.replaced', { metadata }, { actions: ['delete', 'create'] }),
        change('kubernetes_pod.east', { metadata }),
      ],
      { 'kubernetes_pod.east': { provider_config_key: 'kubernetes.east' } },
    ),
  );
  expect(inventories.map(({ workloads }) => workloads.map(({ source }) => source.address))).toEqual([
    ['kubernetes_pod.replaced'],
    ['kubernetes_pod.east'],
  ]);
});

test("sensitive values and an unmarked Secret's data stay hidden", () => {
  const web = 'kubernetes_deployment_v1.web';
  const inventories = readPlan(
    plan(
      [
        change('kubernetes_manifest.keys', { manifest: { kind: 'Secret', stringData: { key: 'hunter2' } } }),
        change(API, withLabels({ app: 'hunter2' }), { after_sensitive: withLabels({ app: true }) }),
        change(web, withLabels({ app: 'hunter2' })),
      ],
      { [web]: { expressions: withLabels(references('kubernetes_manifest.keys.manifest.stringData.key')) } },
    ),
  );
  expect(inventories[0]!.workloads).toHaveLength(2);
  expect(JSON.stringify(inventories)).not.toContain('hunter2');
});

test('a state is live, with its modules', () => {
  const address = `module.a.module.b["x"].${API}`;
  const resources = [{ address, mode: 'managed', type: 'kubernetes_deployment_v1', name: 'api', values: { metadata } }];
  const state = { values: { root_module: { child_modules: [{ child_modules: [{ resources }] }] } } };
  expect(readPlan(state, 'state.json')[0]!.workloads).toMatchObject([
    { source: { address, live: true, file: 'state.json' } },
  ]);
});
