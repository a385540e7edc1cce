import type { HorizontalPodAutoscalerV2 } from '@cdktf/provider-kubernetes/lib/horizontal-pod-autoscaler-v2';
import type { PodDisruptionBudgetV1 } from '@cdktf/provider-kubernetes/lib/pod-disruption-budget-v1';
import type { ServiceV1 } from '@cdktf/provider-kubernetes/lib/service-v1';
import { Construct } from 'constructs';

/** What `SpreadDeployment` and `SpreadStatefulSet` have in common, and what `separateFrom` and `colocateWith` take. */
export abstract class SpreadWorkload extends Construct {
  /** The workload's name. */
  abstract readonly name: string;
  /** The namespace of all the objects. */
  abstract readonly namespace: string;
  /** The labels that select exactly these pods, for a NetworkPolicy or a monitor. */
  abstract readonly selectorLabels: Record<string, string>;
  /** The budget, unless it is turned off. */
  abstract readonly disruptionBudget?: PodDisruptionBudgetV1;
  /** The autoscaler, when `autoscaling` is set. */
  abstract readonly autoscaler?: HorizontalPodAutoscalerV2;
  /** The clients' Service, when `service` is set. */
  abstract readonly service?: ServiceV1;
}
