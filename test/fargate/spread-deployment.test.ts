import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { TerraformStack } from 'cdktf';
import fc from 'fast-check';
import { FargateSpreadDeployment } from '../../lib';
import { shareOf } from '../../lib/fargate/zones';
import { containers } from '../support/containers';
import { newStack, only, resources, synth, variable, warningIds } from '../support/synth';
import { A, C, D, withProfiles } from './support';

const DEPLOYMENT = 'kubernetes_deployment_v1';
const AUTOSCALER = 'kubernetes_horizontal_pod_autoscaler_v2';
const selector = { 'cdktf-placement/workload': 'api' };

function build(props: object = {}, stack = newStack()) {
  const { profiles } = withProfiles({}, stack);
  const api = new FargateSpreadDeployment(stack, 'api', { profiles, containers: containers(), ...props });
  return { stack, api, deployments: resources(stack, DEPLOYMENT) };
}

test('each zone has a Deployment after its profile, under one Service and one budget', () => {
  const { stack, deployments } = build({ replicas: 7, service: { ports: [{ port: 80 }] } });
  expect(deployments.map(({ metadata, spec }) => [metadata.name, spec.replicas, spec.selector.match_labels])).toEqual(
    [
      [A, '3'],
      [C, '2'],
      [D, '2'],
    ].map(([zone, count]) => [`api-${zone}`, count, { ...selector, 'cdktf-placement/zone': zone }]),
  );
  const [profile, ...others] = deployments[1].depends_on;
  expect([profile, others]).toEqual([expect.stringContaining(C), []]);
  expect(deployments[1].spec.template.metadata.labels['eks.amazonaws.com/fargate-profile']).toBe(
    `\${${profile}.fargate_profile_name}`,
  );
  expect(only(stack, 'kubernetes_service_v1').spec.selector).toEqual(selector);
  expect(only(stack, 'kubernetes_pod_disruption_budget_v1').spec.selector.match_labels).toEqual(selector);
  expect(Object.entries(synth(stack).resource).filter(([type]) => type.startsWith('kubernetes'))).toMatchSnapshot();
});

test('shares add up and differ by one at most', () => {
  const property = fc.property(fc.nat(500), fc.shuffledSubarray([...'abcdef'], { minLength: 1 }), (total, zones) => {
    const shares = zones.map((zone) => shareOf(total, zones, zone));
    expect(shares.reduce((sum, share) => sum + share)).toBe(total);
    expect(Math.max(...shares) - Math.min(...shares)).toBeLessThanOrEqual(1);
  });
  fc.assert(property, { seed: 1 });
});

test('Terraform splits a replica count that is a token', () => {
  const stack = newStack();
  const { deployments } = build({ replicas: variable(stack, 'n', 'number').numberValue }, stack);
  expect(deployments.map(({ spec }) => spec.replicas)).toEqual([2, 1, 0].map((up) => `\${floor((var.n + ${up}) / 3)}`));
});

test('a zone out of service is emptied after the others have grown', () => {
  const { deployments } = build({ replicas: 6, outOfServiceZones: [A] });
  expect(deployments.map(({ spec }) => spec.replicas)).toEqual(['0', '3', '3']);
  expect(deployments[0].depends_on.filter((address: string) => address.startsWith(DEPLOYMENT))).toHaveLength(2);
});

test('each zone in service has an autoscaler with its share of the bounds', () => {
  const bounds = (props: object) =>
    resources(build({ autoscaling: { minReplicas: 4, maxReplicas: 12 }, ...props }).stack, AUTOSCALER).map(
      ({ spec }) => [spec.scale_target_ref.name, spec.min_replicas, spec.max_replicas],
    );
  expect(bounds({})).toEqual([
    [`api-${A}`, 2, 4],
    [`api-${C}`, 1, 4],
    [`api-${D}`, 1, 4],
  ]);
  expect(bounds({ outOfServiceZones: [C] })).toEqual([
    [`api-${A}`, 2, 6],
    [`api-${D}`, 2, 6],
  ]);
});

test('the billed size counts the containers together, or the largest init container', () => {
  const sized = (name: string, cpu: string, memory: string) => ({
    name,
    image: 'a',
    resources: { requests: { cpu, memory } },
  });
  expect(build({ containers: [sized('a', '300m', '1Gi'), sized('b', '300m', '1Gi')] }).api.billedSize).toEqual({
    vcpu: 1,
    memoryGb: 3,
  });
  expect(build({ podSpec: { initContainer: [sized('i', '2', '1Gi')] } }).api.billedSize).toEqual({
    vcpu: 2,
    memoryGb: 4,
  });
  const stack = newStack();
  expect(
    build({ containers: [sized('a', variable(stack, 'cpu').stringValue, '1Gi')] }, stack).api.billedSize,
  ).toBeUndefined();
});

test('profiles may be in another stack', () => {
  const { stack, profiles } = withProfiles();
  const apps = new TerraformStack(stack.node.root, 'apps');
  new KubernetesProvider(apps, 'kubernetes');
  new FargateSpreadDeployment(apps, 'api', { profiles, containers: containers() });
  apps.prepareStack();
  expect(resources(apps, DEPLOYMENT)[0].depends_on).toBeUndefined();
  expect(apps.dependencies.map(String)).toEqual([String(stack)]);
});

test('one replica draws a warning, and Linux on amd64 may be asked for', () => {
  const { stack } = build({ replicas: 1, podSpec: { nodeSelector: { 'kubernetes.io/os': 'linux' } } });
  expect(warningIds(stack)).toEqual(['single-replica']);
});

const container = (fields: object) => ({ containers: containers('a', fields) });

test.each<[object, string]>([
  [{ podSpec: { hostNetwork: true } }, 'podSpec.hostNetwork (true) is not available on Fargate'],
  [{ podSpec: { volume: [{ name: 'v', hostPath: { path: '/' } }] } }, 'podSpec.volume[0].hostPath'],
  [container({ port: [{ containerPort: 80, hostPort: 80 }] }), 'hostPort (80) is not available'],
  [container({ securityContext: { privileged: true } }), 'privileged (true) is not available'],
  [container({ resources: { limits: { 'nvidia.com/gpu': '1' } } }), '("nvidia.com/gpu") is not available'],
  [container({ resources: { requests: { cpu: '17' } } }), 'above the largest Fargate size'],
  [container({ resources: { limits: { memory: '120Gi' } } }), 'above the largest Fargate size'],
  [container({ resources: { requests: { 'ephemeral-storage': '200Gi' } } }), "is above Fargate's 175Gi"],
  [container({ securityContext: { runAsNonRoot: true } }), 'is set to true by the provider'],
  [{ spread: {} }, 'spread would be ignored by Fargate'],
  [{ podSpec: { topologySpreadConstraint: [{ topologyKey: 'k' }] } }, 'would be ignored by Fargate'],
  [{ podSpec: { affinity: { podAntiAffinity: {} } } }, 'would be ignored by Fargate'],
  [{ podSpec: { toleration: [{ key: 'a', effect: 'NoSchedule' }] } }, 'would be ignored by Fargate'],
  [{ podSpec: { nodeSelector: { 'kubernetes.io/arch': 'arm64' } } }, 'a node that Fargate does not have'],
  [{ podSpec: { nodeSelector: { 'topology.kubernetes.io/zone': A } } }, 'cannot steer a Fargate pod'],
  [{ podAnnotations: { 'eks.amazonaws.com/compute-type': 'ec2' } }, 'keeps the pods off Fargate'],
  [{ podLabels: { 'cdktf-placement/zone': A } }, "this library's own labels"],
  [{ autoscaling: { minReplicas: 2, maxReplicas: 9 } }, 'Raise it to 3'],
  [{ outOfServiceZones: ['ap-northeast-1b'] }, 'outOfServiceZones[0]'],
  [{ outOfServiceZones: [A, C, D] }, 'leaves no zone'],
  [{ profiles: undefined }, 'profiles must be a FargateMultiAzProfiles'],
])('%j is refused before any child is made', (props, message) => {
  const stack = newStack();
  expect(() => build(props, stack)).toThrow(message);
  expect(stack.node.findChild('api').node.children).toEqual([]);
});
