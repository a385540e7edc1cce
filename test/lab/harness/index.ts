export { ApiError } from './api';
export { type Lab, useLab } from './lab';
export type { NodeOptions, Taint } from './nodes';
export type { Placement, Pod, PodFilter } from './pods';
export { withFreePorts } from './ports';
export { run, start } from './programs';
export { tempFolder } from './sandbox';
export type { Build, Plan, Terraform } from './terraform';
export { waitFor } from './wait';
