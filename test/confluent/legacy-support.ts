import { type TerraformStack, Tokenization, DefaultTokenResolver, StringConcat } from 'cdktf';
import type { ConfluentCluster, ConfluentClusterProps, ConfluentLegacyOptions } from '../../lib';
import { newStack } from '../support/synth';
import { legacyCluster } from './legacy-clusters';

export type Given<T> = Partial<T> | ((stack: TerraformStack) => Partial<T>);

/** Each release's values, with variables written as `${var.name}`. */
export function resolvedValues(cluster: ConfluentCluster): any {
  return Tokenization.resolve(cluster.values, {
    scope: cluster,
    resolver: new DefaultTokenResolver(new StringConcat()),
  });
}

export function valuesOf(props: Given<ConfluentClusterProps> = {}, operator: Given<ConfluentLegacyOptions> = {}): any {
  const stack = newStack();
  const given = <T>(value: Given<T>) => (typeof value === 'function' ? value(stack) : value);
  return resolvedValues(legacyCluster(stack, given(props), given(operator)));
}
