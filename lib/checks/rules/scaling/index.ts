import type { Rule } from '../../rule';
import { autoscalerInvalid } from './autoscaler-invalid';
import { autoscalerTargetMissing } from './autoscaler-target-missing';
import { autoscalerWithoutRequests } from './autoscaler-without-requests';
import { autoscalersOverlap } from './autoscalers-overlap';
import { missingRequests } from './missing-requests';
import { replicasFightAutoscaler } from './replicas-fight-autoscaler';

export const scalingRules: readonly Rule[] = [
  autoscalerInvalid,
  autoscalerTargetMissing,
  autoscalerWithoutRequests,
  autoscalersOverlap,
  missingRequests,
  replicasFightAutoscaler,
];
