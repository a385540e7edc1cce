import type { Autoscaler, Inventory, NamedObject, TerraformSettings, WorkloadKind } from '../../model/inventory';
import { isRecord } from '../../model/record';
import type { Source } from '../../model/source';
import { isUnknown, type Maybe, unknown } from '../../model/unknown';
import { meantKind } from '../documents';
import { suppressionsInMap } from '../suppressions';
import { at, flag, labels, labelSelector, list, name, nodeTerm, number, records, requirements, text } from './values';
import { readClaim, readWorkload, WORKLOAD_KINDS } from './workload';

/** What a Terraform resource says beside the object. */
export interface ManifestExtras {
  readonly terraform?: TerraformSettings;
  readonly waitUntilBound?: Maybe<boolean>;
  readonly addon?: string;
  readonly dependencies?: () => readonly string[] | undefined;
}

/** Custom resources reuse these kinds' names, as Knative does with Service. */
const BUILT_IN_GROUP = /^((apps|batch|policy|autoscaling|extensions|storage\.k8s\.io)\/)?[^/]*$/;
const NODE_SOURCE_KINDS = ['Node', 'NodePool', 'Provisioner'];
/** Kinds that run pods in ways that the model does not hold. */
const UNREAD_KINDS = ['ReplicaSet', 'ReplicationController', 'Rollout', 'DeploymentConfig'];
const KINDS_JUDGED = [...WORKLOAD_KINDS, 'PodDisruptionBudget', 'HorizontalPodAutoscaler'];
const POD_FIELDS = ['replicas', 'instances', 'nodeSets', 'image', 'podTemplate'];

/** Adds a Kubernetes object to the inventory, if its kind bears on placement. Secrets are never looked into. */
export function addManifest(
  inventory: Inventory,
  manifest: unknown,
  origin: Source,
  extras: ManifestExtras = {},
): void {
  const kind = text(at(manifest, 'kind')) ?? '';
  const apiVersion = text(at(manifest, 'apiVersion')) ?? '';
  const [metadata, spec] = [at(manifest, 'metadata'), at(manifest, 'spec')];
  // `kubectl get all` lists each workload's ReplicaSets, Jobs and pods beside it.
  if (
    records(at(metadata, 'ownerReferences')).some((owner) =>
      ['ReplicaSet', ...WORKLOAD_KINDS].includes(text(owner.kind) ?? ''),
    )
  )
    return;

  const annotations = labels(at(metadata, 'annotations'));
  const source = { ...origin, suppressions: [...origin.suppressions, ...suppressionsInMap(annotations)] };
  const object: NamedObject = {
    source,
    name: name(at(metadata, 'name')) ?? unknown(`the name of ${source.address}`),
    namespace: name(at(metadata, 'namespace')) ?? 'default',
  };
  if (NODE_SOURCE_KINDS.includes(kind)) inventory.nodeSources.push(source);
  if (UNREAD_KINDS.includes(kind)) {
    inventory.remarks.push({
      kind: 'not-read',
      source,
      message: `A ${kind} is not read, so its pods are not checked.`,
      fix: 'Check its pod template as a Deployment.',
    });
  }
  if (!isUnknown(apiVersion) && !BUILT_IN_GROUP.test(apiVersion)) {
    if (describesPods(spec)) inventory.operated.push(object);
    return;
  }
  const meant = isUnknown(kind) ? undefined : meantKind(kind, KINDS_JUDGED);
  if (meant) {
    const message = 'Kubernetes has no kind of this spelling, so it was not checked.';
    inventory.remarks.push({ kind: 'not-read', source, message, fix: `Write kind: ${meant}.` });
  }

  if (WORKLOAD_KINDS.includes(kind)) {
    const { terraform, addon } = extras;
    const workload = readWorkload(kind as WorkloadKind, manifest);
    const orderMatters = addon !== undefined || workload.pod.volumes.some(({ claimName }) => claimName);
    const dependencies = orderMatters ? extras.dependencies?.() : undefined;
    inventory.workloads.push({ ...object, ...workload, terraform, addon, apiVersion, dependencies });
  } else if (kind === 'PodDisruptionBudget') {
    inventory.budgets.push({
      ...object,
      apiVersion,
      selector: labelSelector(at(spec, 'selector')),
      minAvailable: name(at(spec, 'minAvailable')),
      maxUnavailable: name(at(spec, 'maxUnavailable')),
      unhealthyPodEvictionPolicy: name(at(spec, 'unhealthyPodEvictionPolicy')),
    });
  } else if (kind === 'HorizontalPodAutoscaler') {
    inventory.autoscalers.push({ ...object, apiVersion, ...readAutoscaler(spec) });
  } else if (kind === 'Service') {
    const clusterIp = at(spec, 'clusterIP');
    inventory.services.push({
      ...object,
      selector: labels(at(spec, 'selector')),
      headless: isUnknown(clusterIp) ? clusterIp : clusterIp === 'None',
      publishNotReadyAddresses: flag(at(spec, 'publishNotReadyAddresses')),
    });
  } else if (kind === 'PersistentVolumeClaim') {
    inventory.claims.push({ ...readClaim(manifest), ...object, waitUntilBound: extras.waitUntilBound ?? false });
  } else if (kind === 'StorageClass') {
    inventory.storageClasses.push({
      source,
      name: object.name,
      provisioner: text(at(manifest, 'provisioner')) ?? '',
      volumeBindingMode: name(at(manifest, 'volumeBindingMode')) ?? 'Immediate',
      isDefault: annotations['storageclass.kubernetes.io/is-default-class'] === 'true',
      allowedTopologies: list(at(manifest, 'allowedTopologies')).map((term) =>
        requirements(at(term, 'matchLabelExpressions')).map((requirement) => ({ ...requirement, operator: 'In' })),
      ),
    });
  } else if (kind === 'PersistentVolume') {
    const nodeTerms = list(at(spec, 'nodeAffinity', 'required', 'nodeSelectorTerms')).map(nodeTerm);
    inventory.volumes.push({ source, name: object.name, nodeTerms });
  } else if (kind === 'Namespace') {
    inventory.namespaces.push({ source, name: object.name, labels: labels(at(metadata, 'labels')) });
  }
}

/** Goes by the fields that operators commonly use, at the top or for a component, as in `spec.kafka.replicas`. */
function describesPods(spec: unknown): boolean {
  const parts = isRecord(spec) ? [spec, ...Object.values(spec)] : [];
  return parts.some((part) => POD_FIELDS.some((key) => at(part, key) !== undefined));
}

function readAutoscaler(spec: unknown): Pick<Autoscaler, 'target' | 'minReplicas' | 'maxReplicas' | 'utilizationOf'> {
  const metrics = list(at(spec, 'metrics'));
  const utilizationOf = metrics.flatMap((metric) =>
    at(metric, 'resource', 'target', 'type') === 'Utilization' ? (text(at(metric, 'resource', 'name')) ?? []) : [],
  );
  return {
    target: {
      kind: text(at(spec, 'scaleTargetRef', 'kind')) ?? '',
      name: text(at(spec, 'scaleTargetRef', 'name')) ?? '',
    },
    minReplicas: number(at(spec, 'minReplicas')) ?? 1,
    maxReplicas: number(at(spec, 'maxReplicas')) ?? 0,
    // With no metric, Kubernetes scales on CPU use.
    utilizationOf: metrics.length === 0 ? ['cpu'] : utilizationOf,
  };
}
