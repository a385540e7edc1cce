import type { App } from 'cdktf';
import { FargateStack } from './fargate';
import { SpreadDeploymentStack } from './spread-deployment';

export function addExampleStacks(app: App): void {
  new SpreadDeploymentStack(app, 'spread-deployment');
  new FargateStack(app, 'fargate');
}
