import type { DeploymentV1SpecTemplateSpecToleration } from '@cdktf/provider-kubernetes/lib/deployment-v1';
import type { KeysOf } from '../terraform/prop-check';
import type { NodeAffinityOptions } from './node-affinity';
import type { SpreadOptions } from './spread';
import { WORKLOAD_KEYS, type WorkloadProps } from './workload-props';

/** What every workload takes whose pods the Kubernetes scheduler places. */
export interface SpreadWorkloadProps extends WorkloadProps {
  /**
   * How the replicas keep apart.
   * @default { zones: 'required', nodes: 'preferred' }
   */
  readonly spread?: SpreadOptions;

  /**
   * Which nodes the pods need or prefer. Only zones and nodes that pass the required part count for the spread.
   * @default - any node
   */
  readonly nodeAffinity?: NodeAffinityOptions;

  /**
   * The node taints that the pods put up with.
   * @default - none
   */
  readonly tolerations?: DeploymentV1SpecTemplateSpecToleration[];

  /**
   * The selector of an existing workload that this construct takes over. It must stay for good: a changed
   * selector replaces the workload.
   * @default - `cdktf-placement/workload`, set to the name
   */
  readonly selectorLabels?: Record<string, string>;

  /**
   * Imports the workload of this name and namespace into the Terraform state instead of creating it.
   * Needs `selectorLabels`.
   * @default false
   */
  readonly importExisting?: boolean;
}

export const SPREAD_WORKLOAD_KEYS: KeysOf<SpreadWorkloadProps> = {
  ...WORKLOAD_KEYS,
  spread: true,
  nodeAffinity: true,
  tolerations: true,
  selectorLabels: true,
  importExisting: true,
};
