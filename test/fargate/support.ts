import { FargateMultiAzProfiles, type FargateMultiAzProfilesProps } from '../../lib';
import { newStack } from '../support/synth';

export const [A, C, D] = ['ap-northeast-1a', 'ap-northeast-1c', 'ap-northeast-1d'];
export const zones = [A, C, D].map((name) => ({ name, subnetIds: [`subnet-${name.slice(-1)}`] }));
export const namespaces = (count: number) =>
  Array.from({ length: count }, (_, index) => ({ namespace: `ns${index + 1}` }));

export function withProfiles(props: Partial<FargateMultiAzProfilesProps> = {}, stack = newStack()) {
  const profiles = new FargateMultiAzProfiles(stack, 'fargate', {
    clusterName: 'prod',
    zones,
    selectors: namespaces(6),
    ...props,
  });
  return { stack, profiles };
}
