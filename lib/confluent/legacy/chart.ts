import type { ConfluentCloud } from '../cluster-props';
import type { ConfluentRegistry } from '../pod-props';
import type { Component, OperatorDescription } from '../description';
import type { Values } from '../release-plan';

/** The subchart of a component. Under any other spelling the release is empty. */
export function chartKey({ kind }: Component): string {
  return kind.toLowerCase();
}

/** Kafka and ZooKeeper have resources of their own; the other five share a generic one that takes fewer settings. */
export function isKafkaOrZooKeeper({ kind }: Component): boolean {
  return kind === 'kafka' || kind === 'zookeeper';
}

export function chartPath({ options }: OperatorDescription): string {
  return options.chart as string;
}

/** `global.provider`. The chart has no default registry, and asks for a login unless told not to. */
export function providerValues(
  cloud: ConfluentCloud | undefined,
  registry: ConfluentRegistry | undefined,
  credential: Values = { required: false },
): Values {
  return {
    name: cloud?.name ?? 'private',
    region: cloud?.region,
    registry: { fqdn: registry?.host ?? 'docker.io', credential },
  };
}

/** The map, unless nothing is set in it. */
export function unlessEmpty(values: Values): Values | undefined {
  return Object.values(values).some((value) => value !== undefined) ? values : undefined;
}
