export type { MetaArguments } from './terraform/meta-arguments';

export type { AutoscalingOptions, ScalingRules } from './workloads/autoscaler';
export type { DisruptionBudgetOptions } from './workloads/disruption-budget';
export type { NodeAffinityOptions, NodePreference, NodeRequirement } from './workloads/node-affinity';
export type { SpreadWorkloadProps } from './workloads/placement-props';
export type { RolloutOptions, RolloutWaitOptions } from './workloads/rollout';
export type { ServiceOptions } from './workloads/service';
export type { SpreadOptions, TopologySpread } from './workloads/spread';
export { SpreadDeployment, type SpreadDeploymentProps } from './workloads/spread-deployment';
export type { WorkloadProps } from './workloads/workload-props';
