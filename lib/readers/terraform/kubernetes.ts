import type { Inventory, TerraformSettings } from '../../model/inventory';
import { isUnknown, type Maybe } from '../../model/unknown';
import { field } from '../../model/wording';
import { addManifest } from '../manifest';
import { toKubernetes } from './provider-blocks';
import type { Resource } from './resource';
import type { Unknowns } from './unknowns';
import { blocks, booleanOf, dig, type Fields, get, isFields, textOf, type Value } from './values';

/** Kind, API version and resource types, without `kubernetes_`. */
const KINDS: [string, string, ...string[]][] = [
  ['Deployment', 'apps/v1', 'deployment', 'deployment_v1'],
  ['StatefulSet', 'apps/v1', 'stateful_set', 'stateful_set_v1'],
  ['DaemonSet', 'apps/v1', 'daemonset', 'daemon_set_v1'],
  ['Job', 'batch/v1', 'job', 'job_v1'],
  ['CronJob', 'batch/v1', 'cron_job_v1'],
  ['CronJob', 'batch/v1beta1', 'cron_job'],
  ['Pod', 'v1', 'pod', 'pod_v1'],
  ['PodDisruptionBudget', 'policy/v1', 'pod_disruption_budget_v1'],
  ['PodDisruptionBudget', 'policy/v1beta1', 'pod_disruption_budget'],
  ['HorizontalPodAutoscaler', 'autoscaling/v1', 'horizontal_pod_autoscaler', 'horizontal_pod_autoscaler_v1'],
  ['HorizontalPodAutoscaler', 'autoscaling/v2', 'horizontal_pod_autoscaler_v2'],
  ['HorizontalPodAutoscaler', 'autoscaling/v2beta2', 'horizontal_pod_autoscaler_v2beta2'],
  ['Service', 'v1', 'service', 'service_v1'],
  ['PersistentVolumeClaim', 'v1', 'persistent_volume_claim', 'persistent_volume_claim_v1'],
  ['PersistentVolume', 'v1', 'persistent_volume', 'persistent_volume_v1'],
  ['StorageClass', 'storage.k8s.io/v1', 'storage_class', 'storage_class_v1'],
  ['Namespace', 'v1', 'namespace', 'namespace_v1'],
];

const TYPED = new Map(
  KINDS.flatMap(([kind, apiVersion, ...types]) => types.map((type) => [`kubernetes_${type}`, { kind, apiVersion }])),
);

const DEFAULT_TIMEOUT_SECONDS = 600;
const SECONDS: Readonly<Record<string, number>> = { h: 3600, m: 60, s: 1, ms: 0.001 };

export function isKubernetesType(type: string): boolean {
  return TYPED.has(type) || type === 'kubernetes_manifest' || type === 'kubectl_manifest';
}

export function addKubernetesResource(inventory: Inventory, resource: Resource, unknowns: Unknowns): void {
  const typed = TYPED.get(resource.type);
  if (typed) addTyped(inventory, resource, typed.kind, typed.apiVersion);
  else addRawManifest(inventory, resource, unknowns);
}

function addTyped(inventory: Inventory, resource: Resource, kind: string, apiVersion: string): void {
  const { source, values } = resource;
  const dropped = (message: string, fix: string): void => {
    inventory.remarks.push({ kind: 'dropped-setting', source, message, fix });
  };
  const spelt = (name: string): string =>
    field(
      source,
      name.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase()),
    );
  const converted = toKubernetes(values, {
    kind,
    onExtraBlocks: (block, parent, count) =>
      dropped(
        `${spelt(parent)} has ${count} ${spelt(block)} blocks. The provider sends only the first, so the others have no effect.`,
        `Put all the requirements in one ${spelt(block)}, or write one rule for each.`,
      ),
  });
  const manifest: Fields = { ...(isFields(converted) ? converted : {}), kind, apiVersion };
  const { spec } = manifest;

  if (isFields(spec)) fillSpec(kind, spec);
  if (isFields(spec) && kind === 'HorizontalPodAutoscaler') {
    const { targetCpuUtilizationPercentage: target } = spec;
    // The unversioned type picks its API by the blocks that it is given.
    if (resource.type === 'kubernetes_horizontal_pod_autoscaler' && (spec.metrics ?? spec.behavior) !== undefined) {
      manifest.apiVersion = 'autoscaling/v2';
    }
    if (target !== undefined && manifest.apiVersion === 'autoscaling/v1') spec.targetCPUUtilizationPercentage = target;
    else if (target !== undefined && !source.live) {
      dropped(
        `The provider accepts ${spelt('target_cpu_utilization_percentage')} on this autoscaler but never sends it, so it has no effect.`,
        `Replace it with a ${field(source, 'metrics')} of type "Resource" for "cpu", with ${spelt('average_utilization')} in its target.`,
      );
    }
  }

  const waits = ['Deployment', 'StatefulSet', 'DaemonSet'].includes(kind) && flag(values.wait_for_rollout, true);
  addManifest(inventory, manifest, source, {
    terraform: settingsOf(resource, waits, ['all', 'spec', 'spec.replicas']),
    waitUntilBound: flag(values.wait_until_bound, true),
    dependencies: resource.dependencies,
  });
}

function fillSpec(kind: string, spec: Fields): void {
  const rollingUpdate = get(spec.strategy, 'rollingUpdate');
  if (isFields(rollingUpdate)) {
    rollingUpdate.maxSurge ??= kind === 'DaemonSet' ? '0' : '25%';
    rollingUpdate.maxUnavailable ??= kind === 'DaemonSet' ? '1' : '25%';
  }
  if (kind === 'DaemonSet' && spec.strategy !== undefined) spec.updateStrategy = spec.strategy;
}

function addRawManifest(inventory: Inventory, resource: Resource, unknowns: Unknowns): void {
  const { type, values } = resource;
  const source = { ...resource.source, spelling: 'kubernetes' as const };
  const isKubectl = type === 'kubectl_manifest';
  const [manifest] = blocks(isKubectl ? unknowns.decode(values.yaml_body) : values.manifest);
  const kind = get(manifest, 'kind');
  if (typeof kind !== 'string' || isUnknown(kind)) {
    inventory.remarks.push({
      kind: 'not-read',
      source,
      message: 'Its manifest is sensitive, in another file or not known before apply, so it was not checked.',
      fix: 'Check the output of `terraform show -json` for a plan, or the YAML itself.',
    });
    return;
  }
  if (kind === 'Secret') return;
  if (textOf(get(manifest, 'apiVersion'))?.startsWith('karpenter.sh/') && /^(NodePool|Provisioner)$/.test(kind)) {
    inventory.nodeSources.push(source);
    return;
  }
  const waits = isKubectl ? flag(values.wait_for_rollout, true) : flag(dig(values, 'wait', 'rollout'), false);
  const settings = settingsOf(resource, waits, ['all', 'manifest', 'manifest.spec', 'manifest.spec.replicas']);
  const leftToServer = blocks(isKubectl ? values.ignore_fields : values.computed_fields).includes('spec.replicas');
  addManifest(inventory, manifest, source, {
    terraform: leftToServer ? { ...settings, ignoresReplicas: true } : settings,
    waitUntilBound: false,
    dependencies: resource.dependencies,
  });
}

export function flag(value: Value | undefined, fallback: boolean): Maybe<boolean> {
  return isUnknown(value) ? value : (booleanOf(value) ?? fallback);
}

function settingsOf(
  { values, ignoredChanges }: Resource,
  waitForRollout: Maybe<boolean>,
  replicaPaths: readonly string[],
): TerraformSettings {
  const timeouts = [secondsOf(dig(values, 'timeouts', 'create')), secondsOf(dig(values, 'timeouts', 'update'))];
  return {
    ignoresReplicas: isUnknown(ignoredChanges)
      ? ignoredChanges
      : ignoredChanges.some((path) => replicaPaths.includes(path)),
    waitForRollout,
    timeoutSeconds: timeouts.find(isUnknown) ?? Math.min(...timeouts.map(Number)),
  };
}

/** Reads a Go duration, such as `1h30m`. */
function secondsOf(duration: Value | undefined): Maybe<number> {
  if (isUnknown(duration)) return duration;
  if (typeof duration !== 'string' || duration.length > 40) return DEFAULT_TIMEOUT_SECONDS;
  const parts = [...duration.matchAll(/(\d+(?:\.\d+)?)(ms|h|m|s)/g)];
  if (parts.length === 0) return DEFAULT_TIMEOUT_SECONDS;
  return parts.reduce((sum, [, amount, unit = 's']) => sum + Number(amount) * (SECONDS[unit] ?? 0), 0);
}
