import type { ClusterDescription, Component } from '../description';
import { hiddenIfSecret, propertyLines } from '../overrides';
import type { Values } from '../release-plan';
import { controllersTakeSchemaRegistry } from './specs';
import { restServersOf } from './tls';

export function configOverrides(cluster: ClusterDescription, component: Component): Values {
  const { heapSize } = component;
  const { server, jvm = [], log4j } = component.configOverrides;
  const hidden = (lines: string[]): unknown => hiddenIfSecret(component, lines);
  return {
    server: hidden(propertyLines({ ...registryProperty(cluster, component), ...server })),
    jvm: hidden([`-Xms${heapSize}`, `-Xmx${heapSize}`, ...jvm]),
    log4j: hidden(propertyLines(log4j)),
  };
}

/** Stands in for the dependency that older operators lack. Controllers only check that the property is set. */
function registryProperty(cluster: ClusterDescription, component: Component): Record<string, string> {
  if (component.kind !== 'kraft' || controllersTakeSchemaRegistry(cluster)) return {};
  const url = restServersOf(cluster, component)[0]?.url;
  return url === undefined ? {} : { 'confluent.schema.registry.url': url };
}
