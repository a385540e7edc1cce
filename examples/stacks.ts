import type { App } from 'cdktf';
import { ConfluentLegacyStack } from './confluent-legacy';
import { ConfluentStack } from './confluent';
import { FargateStack } from './fargate';
import { NeighborsStack } from './neighbors';
import { SpreadDeploymentStack } from './spread-deployment';

export function addExampleStacks(app: App): void {
  new SpreadDeploymentStack(app, 'spread-deployment');
  new NeighborsStack(app, 'neighbors');
  new FargateStack(app, 'fargate');
  new ConfluentStack(app, 'confluent');
  new ConfluentLegacyStack(app, 'confluent-legacy');
}
