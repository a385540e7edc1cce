// The recipes that people usually write by hand. If these stopped failing, the lab could no longer tell good from bad.
import { DeploymentV1, type DeploymentV1SpecTemplateSpec } from '@cdktf/provider-kubernetes/lib/deployment-v1';
import { type Build, useLab } from './harness';

const lab = useLab();
const labels = { 'app.kubernetes.io/name': 'api' };
const labelSelector = [{ matchLabels: labels }];

function handWritten(replicas: number, rules: DeploymentV1SpecTemplateSpec, image = 'api:1'): Build {
  return (stack) =>
    new DeploymentV1(stack, 'api', {
      metadata: { name: 'api' },
      // Otherwise a hanging rollout would hold the apply for ten minutes.
      waitForRollout: false,
      spec: {
        replicas: String(replicas),
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { container: [{ name: 'api', image }], ...rules } },
      },
    });
}

test('required hostname anti-affinity with the default strategy hangs at its first rollout', async () => {
  const required = [{ topologyKey: 'kubernetes.io/hostname', labelSelector }];
  const rules = { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: required } } };
  await lab.addZones({ a: 1, b: 1, c: 1 });
  const tf = lab.terraform();
  await tf.apply(handWritten(3, rules));
  expect(await lab.rollout('api')).toBe('finished');

  await tf.apply(handWritten(3, rules, 'api:2'));

  expect(await lab.rollout('api')).toBe('stuck');
  const updated = (await lab.pods()).filter((pod) => pod.raw.spec.containers[0].image === 'api:2');
  expect(updated).toMatchObject([{ node: undefined }]);
});

test('a hard zone spread leaves pods Pending after the loss of a zone', async () => {
  const spread = { topologyKey: 'topology.kubernetes.io/zone', maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule' };
  await lab.addZones({ a: 2, b: 2, c: 2 });
  await lab.terraform().apply(handWritten(6, { topologySpreadConstraint: [{ ...spread, labelSelector }] }));
  expect(await lab.placement('api')).toMatchObject({ zones: { a: 2, b: 2, c: 2 }, pending: 0 });

  await lab.loseZone('a');

  expect(await lab.placement('api')).toMatchObject({ zones: { a: 0, b: 2, c: 2 }, pending: 2, ready: 4 });
});
