import type { Rule } from '../../rule';
import { noNodeMatches } from './no-node-matches';
import { nodesLackLabel } from './nodes-lack-label';
import { podsDoNotFit } from './pods-do-not-fit';
import { tooFewDomains } from './too-few-domains';
import { unlabelledNodeAttractsPods } from './unlabelled-node-attracts-pods';

export const nodeRules: readonly Rule[] = [
  nodesLackLabel,
  unlabelledNodeAttractsPods,
  noNodeMatches,
  tooFewDomains,
  podsDoNotFit,
];
