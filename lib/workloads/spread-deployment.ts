import type { DeploymentV1 } from '@cdktf/provider-kubernetes/lib/deployment-v1';
import type { HorizontalPodAutoscalerV2 } from '@cdktf/provider-kubernetes/lib/horizontal-pod-autoscaler-v2';
import type { PodDisruptionBudgetV1 } from '@cdktf/provider-kubernetes/lib/pod-disruption-budget-v1';
import type { ServiceV1 } from '@cdktf/provider-kubernetes/lib/service-v1';
import { Construct } from 'constructs';
import { metaArguments } from '../terraform/meta-arguments';
import { type KeysOf, PropCheck } from '../terraform/prop-check';
import { checkAdoption, importIfAsked } from './adoption';
import { createAutoscaler } from './autoscaler';
import { warnOfMissingRequests } from './containers';
import { createDeployment } from './deployment';
import { createDisruptionBudget } from './disruption-budget';
import { claimName, objectMetadata } from './identity';
import { resolvePlacement } from './placement';
import { SPREAD_WORKLOAD_KEYS, type SpreadWorkloadProps } from './placement-props';
import { resolveRollout, type RolloutOptions } from './rollout';
import { createService } from './service';
import { resolveWaits } from './waits';
import { resolveWorkload } from './workload';

/** The props of a `SpreadDeployment`. */
export interface SpreadDeploymentProps extends SpreadWorkloadProps {
  /**
   * How pods are replaced.
   * @default - what the placement rules need
   */
  readonly rollout?: RolloutOptions;
}

const KEYS: KeysOf<SpreadDeploymentProps> = { ...SPREAD_WORKLOAD_KEYS, rollout: true };

/** A Deployment whose replicas stay spread over zones and nodes through rollouts, drains and the loss of a zone. */
export class SpreadDeployment extends Construct {
  /** The Deployment's name. */
  readonly name: string;
  /** The namespace of all the objects. */
  readonly namespace: string;
  /** The labels that select exactly these pods, for a NetworkPolicy or a monitor. */
  readonly selectorLabels: Record<string, string>;
  /** The Deployment, for overrides. */
  readonly deployment: DeploymentV1;
  /** The budget, unless it is turned off. */
  readonly disruptionBudget?: PodDisruptionBudgetV1;
  /** The autoscaler, when `autoscaling` is set. */
  readonly autoscaler?: HorizontalPodAutoscalerV2;
  /** The Service, when `service` is set. */
  readonly service?: ServiceV1;

  constructor(scope: Construct, id: string, props: SpreadDeploymentProps) {
    super(scope, id);
    const check = new PropCheck(this);
    check.options('', check.required('props', props, 'Give at least containers.'), KEYS);
    const { identity, replicas } = resolveWorkload(check, this, props);
    const placement = resolvePlacement(check, props, identity, replicas);
    const { strategy, counting } = resolveRollout(check, props.rollout, replicas, placement);
    const waits = resolveWaits(check, props.rollout);
    const placementFields = placement.podFields(counting);
    checkAdoption(check, props);
    claimName(check, this, identity, props);

    placement.warn();
    warnOfMissingRequests(check, props, 'the scheduler takes it for almost free and may crowd such pods onto one node');
    if (counting.relaxed) {
      check.warn(
        'spread-relaxed',
        'The spread is only a preference. Remove rollout.oldPodsRepel once this is applied.',
      );
    }

    this.name = identity.name;
    this.namespace = identity.namespace;
    this.selectorLabels = { ...identity.selectorLabels };
    const metadata = objectMetadata(identity);
    const settings = { identity, replicas: replicas.fixed, strategy, waits, placementFields };
    this.deployment = createDeployment(this, 'deployment', props, settings);
    importIfAsked(this.deployment, props, identity);
    this.disruptionBudget = createDisruptionBudget(
      this,
      props.disruptionBudget,
      metadata,
      identity.selectorLabels,
      metaArguments(props),
    );
    this.autoscaler =
      props.autoscaling &&
      createAutoscaler(
        this,
        'autoscaler',
        props.autoscaling,
        { kind: 'Deployment', metadata },
        metaArguments(props, this.deployment),
      );
    this.service = createService(this, props, identity);
  }
}
