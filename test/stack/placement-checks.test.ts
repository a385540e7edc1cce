import { DeploymentV1 } from '@cdktf/provider-kubernetes/lib/deployment-v1';
import { PodDisruptionBudgetV1 } from '@cdktf/provider-kubernetes/lib/pod-disruption-budget-v1';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App, TerraformStack, TerraformVariable } from 'cdktf';
import { Construct } from 'constructs';
import { PlacementChecks, type PlacementChecksProps, SpreadDeployment } from '../../lib';
import { folder, jsonOf } from '../support/command';
import { containers } from '../support/containers';
import { nodes } from '../support/objects';
import { annotations, warningIds } from '../support/synth';

function setUp(props?: PlacementChecksProps) {
  const app = new App({ outdir: folder() });
  const stack = new TerraformStack(app, 'shop');
  new KubernetesProvider(stack, 'kubernetes');
  return { app, stack, checks: new PlacementChecks(stack, 'checks', props) };
}

function handWritten(scope: Construct, replicas = '3') {
  const labels = { app: 'api' };
  const terms = [{ topologyKey: 'kubernetes.io/hostname', labelSelector: [{ matchLabels: labels }] }];
  const affinity = { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: terms } };
  const template = { metadata: { labels }, spec: { container: containers(), affinity } };
  return new DeploymentV1(scope, 'api', {
    metadata: { name: 'api' },
    spec: { replicas, selector: { matchLabels: labels }, template },
  });
}

test('a warning lands on the resource, although it was added after the checks', () => {
  const { app, stack } = setUp();
  const deployment = handWritten(stack);
  app.synth();
  expect(annotations(deployment, 'warn')).toEqual([
    expect.stringMatching(/kubernetes_deployment_v1\.api: .* Fix: .*maxUnavailable/),
  ]);
});

test('a certain fault fails the synthesis, and failOn moves the line', () => {
  const synthesize = (props: PlacementChecksProps) => () => {
    const { app, stack } = setUp(props);
    handWritten(stack);
    app.synth();
  };
  const list = { kind: 'List', items: nodes({ a: 3 }) };
  expect(synthesize({ nodes: list })).toThrow('shop/api: [');
  expect(synthesize({ failOn: 'warning' })).toThrow('shop/api: [');
  expect(synthesize({ nodes: list, failOn: 'never' })).not.toThrow();
});

test('overrides and variable defaults are seen, as the command sees them in cdktf.out', async () => {
  const { app, stack, checks } = setUp({ failOn: 'never' });
  const api = new SpreadDeployment(stack, 'api', { containers: containers(), disruptionBudget: { enabled: false } });
  api.deployment.addOverride('spec.replicas', new TerraformVariable(stack, 'n', { default: 2 }).value);
  new PodDisruptionBudgetV1(stack, 'budget', {
    metadata: { name: 'b' },
    spec: { minAvailable: '2', selector: { matchLabels: api.selectorLabels } },
  });
  app.synth();
  const essence = ({ rule, severity, resource, message, fix }: any) => ({ rule, severity, resource, message, fix });
  expect(checks.findings()).toMatchObject([{ severity: 'error', constructPath: 'shop/budget' }]);
  expect((await jsonOf('check', app.outdir)).findings.map(essence)).toEqual(checks.findings().map(essence));
});

test('a suppression covers resources added later, and reaches the command', async () => {
  const { app, stack, checks } = setUp({ failOn: 'warning' });
  const scope = new Construct(stack, 'legacy');
  PlacementChecks.suppress(scope, 'single-replica', 'a singleton');
  handWritten(scope, '1').addOverride('spec.strategy.type', 'Recreate');
  app.synth();
  expect(checks.findings()).toEqual([]);
  expect(await jsonOf('check', app.outdir)).toMatchObject({
    findings: [],
    suppressed: [{ suppressedBecause: 'a singleton' }],
  });
});

test("a construct's own warning is given once, and can be suppressed", () => {
  const { app, stack } = setUp();
  const [loud, quiet] = ['loud', 'quiet'].map(
    (id) => new SpreadDeployment(stack, id, { replicas: 1, containers: containers() }),
  );
  PlacementChecks.suppress(quiet!, 'single-replica', 'a singleton');
  app.synth();
  expect([warningIds(loud!), warningIds(quiet!)]).toEqual([['single-replica'], []]);
});

test('the apply that replaces repelling pods gets no error', () => {
  const { stack, checks } = setUp({ nodes: { kind: 'List', items: nodes({ a: 1, b: 1, c: 1 }) } });
  new SpreadDeployment(stack, 'api', { containers: containers(), rollout: { oldPodsRepel: true } });
  expect(checks.findings().filter(({ severity }) => severity === 'error')).toEqual([]);
});

test('a stack with nothing to judge says so', () => {
  const { app, checks } = setUp();
  app.synth();
  expect(annotations(checks, 'info')).toEqual([expect.stringContaining('holds no workload')]);
});

test('a suppression needs a rule and a reason', () => {
  const { stack } = setUp();
  expect(() => PlacementChecks.suppress(stack, 'single-replicas', 'x')).toThrow('Did you mean single-replica?');
  expect(() => PlacementChecks.suppress(stack, 'single-replica', ' ')).toThrow('reason (" ") is required');
});
