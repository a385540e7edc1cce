import type { Rule } from '../../rule';
import { perRevisionSpreadInPlace } from './per-revision-spread-in-place';
import { rolloutDeadlock } from './rollout-deadlock';
import { startupOutlastsDeadline } from './startup-outlasts-deadline';
import { waitForOnDelete } from './wait-for-on-delete';

export const rolloutRules: readonly Rule[] = [
  rolloutDeadlock,
  perRevisionSpreadInPlace,
  startupOutlastsDeadline,
  waitForOnDelete,
];
