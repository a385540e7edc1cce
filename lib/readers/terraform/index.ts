export { readConfiguration } from './configuration';
export type { ConfigurationFile } from './declarations';
export { type ModuleFile, readModule } from './module';
export { readPlan } from './plan';
