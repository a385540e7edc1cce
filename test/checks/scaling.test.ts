import { scalingRules } from '../../lib/checks/rules/scaling';
import { unknown } from '../../lib/model/unknown';
import { deployment, findingsInHcl } from '../support/manifests';
import { autoscaler, casesFor } from './fault-cases';

const { fault, gives, verdicts } = casesFor(scalingRules);

const scaled = (name: string, options: object = {}) => deployment(name, { spec: { replicas: undefined }, ...options });
const withResources = (...resources: unknown[]) =>
  scaled('api', { pod: { containers: resources.map((each, index) => ({ name: `c${index}`, resources: each })) } });
const both = { cpu: '100m', memory: '64Mi' };
const onCpu = {
  metrics: [{ type: 'Resource', resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 70 } } }],
};
const mended = [scaled('api'), autoscaler('api', 2)];

describe('requests', () => {
  fault('pods with no requests pile up', {
    faulty: [withResources({})],
    mended: [withResources({ requests: both })],
    gives: 'warning missing-requests',
    says: 'No cpu or memory',
  });
  fault('utilization needs a request on every container', {
    faulty: [withResources({ requests: both }, {}), autoscaler('api', 2, onCpu)],
    mended: [withResources({ requests: both }, { limits: both }), autoscaler('api', 2, onCpu)],
    gives: 'warning autoscaler-without-requests',
    says: 'container "c1"',
  });
  gives(
    'an autoscaled pod with no requests is reported once',
    [withResources({}), autoscaler('api', 2, onCpu)],
    ['warning autoscaler-without-requests'],
  );
  gives(
    'one missing resource is only noted',
    [withResources({ requests: { memory: '64Mi' } })],
    ['info missing-requests'],
  );
  gives(
    'unknown requests are no fault',
    [withResources({ requests: unknown('${var.requests}') }), autoscaler('api', 2, onCpu)],
    [],
  );
});

describe('autoscalers', () => {
  fault('a manifest resets the count', {
    faulty: [deployment('api', { replicas: 1 }), autoscaler('api', 3)],
    mended,
    gives: 'warning replicas-fight-autoscaler',
    says: 'between 3 and 5',
  });
  fault('two have one target', {
    faulty: [...mended, autoscaler('api', 2, {}, 'second')],
    mended,
    gives: 'error autoscalers-overlap',
    says: 'AmbiguousSelector',
  });
  const canary = (app: string) => [
    ...mended,
    scaled('canary', { labels: { app, track: 'canary' } }),
    autoscaler('canary', 1),
  ];
  fault('two targets share pods', {
    faulty: canary('api'),
    mended: canary('canary'),
    gives: 'error autoscalers-overlap',
    says: 'app=api',
  });
  fault('the target is misnamed', {
    faulty: [scaled('api'), autoscaler('apj', 2)],
    mended,
    gives: 'warning autoscaler-target-missing',
    says: '"apj"',
  });
  fault('the target is of another kind', {
    faulty: [scaled('api', { kind: 'StatefulSet' }), autoscaler('api', 2)],
    mended,
    gives: 'warning autoscaler-target-missing',
    says: 'kind: "StatefulSet"',
  });
  fault('the bounds are the wrong way round', {
    faulty: [scaled('api'), autoscaler('api', 9)],
    mended,
    gives: 'error autoscaler-invalid',
    says: 'minReplicas: 9',
  });
  gives('the target may be installed by something else', [autoscaler('api', 2)], ['info autoscaler-target-missing']);
  gives(
    'a custom kind is not judged',
    [autoscaler('api', 2, { scaleTargetRef: { kind: 'Rollout', name: 'api' } })],
    [],
  );
  gives('an unknown target is not missing', [scaled('api'), autoscaler(unknown('${var.name}'), 2, {}, 'api')], []);
});

test.each([
  ['replicas = 1', '', ['error replicas-fight-autoscaler']],
  ['replicas = var.replicas', '', ['info replicas-fight-autoscaler']],
  ['replicas = 1', 'lifecycle { ignore_changes = [spec[0].replicas] }', []],
  ['', '', []],
])('Terraform against an autoscaler, with "%s" and "%s"', async (replicas, lifecycle, expected) => {
  const found = await findingsInHcl(`
    resource "kubernetes_deployment_v1" "api" {
      metadata { name = "api" }
      spec {
        ${replicas}
        selector { match_labels = { app = "api" } }
        template {
          metadata { labels = { app = "api" } }
          spec {
            container {
              name = "api"
              resources { requests = { cpu = "100m", memory = "64Mi" } }
            }
          }
        }
      }
      ${lifecycle}
    }
    resource "kubernetes_horizontal_pod_autoscaler_v2" "api" {
      metadata { name = "api" }
      spec {
        min_replicas = 3
        max_replicas = 5
        scale_target_ref {
          kind = "Deployment"
          name = "api"
        }
      }
    }`);
  expect(verdicts(found)).toEqual(expected);
});
