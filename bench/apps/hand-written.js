const { DeploymentV1 } = require('@cdktf/provider-kubernetes/lib/deployment-v1');
const { PodDisruptionBudgetV1 } = require('@cdktf/provider-kubernetes/lib/pod-disruption-budget-v1');
const { ServiceV1 } = require('@cdktf/provider-kubernetes/lib/service-v1');
const { Construct } = require('constructs');
const { containers, names, newStack } = require('./common');

const stack = newStack();
for (const name of names) {
  const scope = new Construct(stack, name);
  const matchLabels = { 'cdktf-placement/workload': name };
  const labels = { 'app.kubernetes.io/name': name, ...matchLabels };
  const metadata = { name, namespace: 'default', labels };
  const spread = (topologyKey, whenUnsatisfiable) => ({
    ...{ topologyKey, whenUnsatisfiable, maxSkew: 1, labelSelector: [{ matchLabels }] },
    ...{ matchLabelKeys: ['pod-template-hash'], nodeTaintsPolicy: 'Honor' },
  });
  const topologySpreadConstraint = [
    spread('topology.kubernetes.io/zone', 'DoNotSchedule'),
    spread('kubernetes.io/hostname', 'ScheduleAnyway'),
  ];
  new DeploymentV1(scope, 'deployment', {
    metadata,
    spec: {
      replicas: '3',
      selector: { matchLabels },
      strategy: { type: 'RollingUpdate', rollingUpdate: { maxSurge: '25%', maxUnavailable: '0' } },
      template: { metadata: { labels }, spec: { container: containers(), topologySpreadConstraint } },
    },
  });
  new PodDisruptionBudgetV1(scope, 'budget', { metadata, spec: { maxUnavailable: '1', selector: { matchLabels } } });
  new ServiceV1(scope, 'service', {
    metadata,
    spec: { selector: matchLabels, port: [{ name: 'http', port: 8080, targetPort: '8080' }] },
  });
}
stack.node.root.synth();
