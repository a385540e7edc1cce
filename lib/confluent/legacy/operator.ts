import { hcl } from '../../terraform/expression';
import type { OperatorDescription } from '../description';
import { objectsRelease } from '../objects';
import { operatorResources } from '../operator-resources';
import { type ReleasePlan, secret, withOverride } from '../release-plan';
import { chartPath, providerValues, unlessEmpty } from './chart';
import { quantityValues } from './quantities';

export function operatorReleases(operator: OperatorDescription): ReleasePlan[] {
  const { name, namespace, options, registry } = operator;
  const login = registry?.credentials;
  const credential = login && { required: true, username: login.username, password: secret(login.password) };
  const { requests, limits } = operatorResources(options.resources ?? {});
  const values = {
    global: { provider: providerValues(operator.cloud, registry, credential) },
    operator: {
      enabled: true,
      name,
      // A namespaced chart always renders its Role, so createRoles: false is refused there.
      namespaced: operator.scope === 'namespace',
      installClusterResources: operator.createRoles,
      licenseKey: secret(options.license),
      image: unlessEmpty({ tag: options.imageTag }),
      resources: unlessEmpty({ requests: quantityValues(requests), limits: quantityValues(limits) }),
    },
  };
  const chart = { chart: chartPath(operator) };
  return [
    ...(options.installCrds === false ? [] : [crdRelease(operator)]),
    { id: 'operator', name, namespace, chart, values: withOverride(values, options.valuesOverride) },
  ];
}

/**
 * The operator registers its CRDs some time after Helm calls it ready, and never when it is namespaced or has
 * pre-created roles. So they come from the bundle. Terraform reads them, which keeps them out of cdk.tf.json.
 */
function crdRelease(operator: OperatorDescription): ReleasePlan {
  const folder = `${chartPath(operator)}/../../resources/crds`;
  const files = hcl`fileset(${folder}, "*.yaml")`;
  const errorMessage =
    "The bundle's resources/crds folder is missing. Keep it beside the helm folder that holds operator.chart, " +
    'or install the CRDs yourself and set operator.installCrds to false.';
  return {
    ...objectsRelease('crds', `${operator.name}-crds`, operator.namespace, {}),
    values: { sharedObjects: hcl`[for name in ${files} : yamldecode(file(format("%s/%s", ${folder}, name)))]` },
    preconditions: [{ condition: hcl`length(${files}) > 0`.toString(), errorMessage }],
  };
}
