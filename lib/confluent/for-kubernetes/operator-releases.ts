import type { OperatorDescription } from '../description';
import { objectsRelease, pullSecret } from '../objects';
import { operatorResources } from '../operator-resources';
import { type ReleasePlan, secret, withOverride } from '../release-plan';
import { chartIsLookedUp, chartVersion } from './versions';

const REPOSITORY = 'https://packages.confluent.io/helm';

export function operatorReleases(operator: OperatorDescription): ReleasePlan[] {
  const { name, namespace, options, registry } = operator;
  const login = pullSecret(registry);
  const loginName = `${name}-registry`;
  const values = {
    name,
    namespaced: operator.scope === 'namespace',
    rbac: operator.createRoles,
    licenseKey: secret(options.license),
    image: { registry: registry?.host, tag: options.imageTag },
    imagePullSecretRef: login && loginName,
    resources: options.resources && operatorResources(options.resources),
  };
  const version = chartIsLookedUp(operator) ? chartVersion(operator) : options.chartVersion;
  const chart =
    options.chart === undefined
      ? { repository: REPOSITORY, chart: 'confluent-for-kubernetes', version }
      : { chart: options.chart, version };
  return [
    // The chart only names its pull Secret, and Helm waits for a pod that needs it.
    ...(login ? [objectsRelease('operatorRegistry', loginName, namespace, { secrets: { [loginName]: login } })] : []),
    { id: 'operator', name, namespace, chart, values: withOverride(values, options.valuesOverride) },
  ];
}
