import type { Rule } from '../../rule';
import { addonBeforeProfile } from './addon-before-profile';
import { cannotRun } from './cannot-run';
import { deleteTimeout } from './delete-timeout';
import { ignoresRules } from './ignores-rules';
import { noProfile } from './no-profile';
import { podTooLarge } from './pod-too-large';
import { profileLimits } from './profile-limits';
import { profileShadowed } from './profile-shadowed';
import { replacementGap } from './replacement-gap';
import { zoneWithoutProfile } from './zone-without-profile';
import { zonesNotSpread } from './zones-not-spread';

export const fargateRules: readonly Rule[] = [
  addonBeforeProfile,
  cannotRun,
  deleteTimeout,
  ignoresRules,
  noProfile,
  podTooLarge,
  profileLimits,
  profileShadowed,
  replacementGap,
  zoneWithoutProfile,
  zonesNotSpread,
];
