import type { App } from 'cdktf';
import { SpreadDeploymentStack } from './spread-deployment';

export function addExampleStacks(app: App): void {
  new SpreadDeploymentStack(app, 'spread-deployment');
}
