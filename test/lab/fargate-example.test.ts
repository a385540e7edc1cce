import { App } from 'cdktf';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FargateStack } from '../../examples/fargate';
import { runChecks } from '../../lib/checks/run';
import { runPreview } from '../../lib/preview/run';
import { readPlan } from '../../lib/readers/terraform';
import { containers } from '../support/containers';
import { tempFolder, useLab, useMoto } from './harness';

const lab = useLab();
const aws = useMoto();
const [A, C, D] = ['ap-northeast-1a', 'ap-northeast-1c', 'ap-northeast-1d'];

const faultsIn = (plan: unknown) => runChecks(readPlan(plan)).filter(({ severity }) => severity !== 'info');

/** Like the controller's own chart at one replica. */
function chartWithoutBudget(): string {
  const chart = tempFolder('chart');
  cpSync(join(__dirname, 'fixtures/add-on'), chart, { recursive: true });
  for (const name of readdirSync(join(chart, 'templates'))) {
    const file = join(chart, 'templates', name);
    const objects = readFileSync(file, 'utf8').split('---\n');
    writeFileSync(file, objects.filter((object) => !object.includes('PodDisruptionBudget')).join('---\n'));
  }
  return chart;
}

/** The example as synthesized, less CoreDNS (moto has no add-on API) and with a local chart for the controller's. */
function servableExample(into: string): any {
  const app = new App({ outdir: tempFolder('example') });
  const stack = new FargateStack(app, 'fargate');
  app.synth();
  cpSync(join(app.outdir, 'stacks', stack.node.id), into, { recursive: true });
  const config = JSON.parse(readFileSync(join(into, 'cdk.tf.json'), 'utf8'));
  const releases = config.resource.helm_release;
  const dns = Object.keys(releases).find((id) => id.startsWith('dns_'))!;
  const controller = releases['load-balancer-controller'];
  Object.assign(controller, { chart: chartWithoutBudget(), repository: undefined, version: undefined });
  controller.depends_on = controller.depends_on.filter((address: string) => !address.endsWith(dns));
  releases[dns] = config.resource.aws_eks_addon = undefined;
  config.variable.load_balancer_policy_arn.default = 'arn:aws:iam::aws:policy/ElasticLoadBalancingFullAccess';
  return config;
}

test('the Fargate example applies, spreads its pods and leaves nothing to plan', async () => {
  await lab.addZones({ fargate: 1 });
  const tf = lab.terraform();
  const { provider, terraform } = tf.synth((stack) => aws.provider(stack));
  writeFileSync(join(tf.dir, 'cdk.tf.json'), JSON.stringify({ ...servableExample(tf.dir), provider, terraform }));
  expect(faultsIn((await tf.plan()).json)).toEqual([]);
  await tf.run('apply', 'lab.tfplan');

  const zonesIn = async (namespace: string) => aws.fargateZones('fargate-only', await lab.pods({ namespace }));
  expect(await zonesIn('shop')).toEqual({ [A]: 2, [C]: 2, [D]: 2 });
  expect(await zonesIn('kube-system')).toEqual({ [A]: 1, [C]: 1, [D]: 1 });
  await lab.placement({});
  const budgets = await lab.api.list('/apis/policy/v1/poddisruptionbudgets');
  expect(budgets.map(({ metadata, status }) => [metadata.namespace, status.expectedPods])).toEqual([
    ['kube-system', 3],
    ['shop', 6],
  ]);
  const { json, ...second } = await tf.plan();
  expect(second).toMatchObject({ empty: true, changes: [] });
  expect(faultsIn(json)).toEqual([]);
  expect(runPreview(readPlan(json)).workloads.map(({ scenarios }) => scenarios.deploy.zones)).toEqual([
    { [A]: 2 },
    { [C]: 2 },
    { [D]: 2 },
  ]);

  const listed = ['kube-system', 'default', 'observability', 'argo-rollouts', 'kyverno', 'shop'];
  for (const namespace of [...listed, 'unlisted']) {
    if (!['kube-system', 'default', 'shop'].includes(namespace)) await lab.addNamespace(namespace);
    const metadata = { name: 'bare', labels: { bare: 'yes', ...(namespace === 'shop' && { tenant: 'acme' }) } };
    await lab.api.post(`/api/v1/namespaces/${namespace}/pods`, { metadata, spec: { containers: containers() } });
  }
  expect(await aws.fargateZones('fargate-only', await lab.pods({ labels: { bare: 'yes' } }))).toEqual({
    any: 6,
    none: 1,
  });
});
