import { isUnknown } from '../../../model/unknown';
import { plain, quote, setting } from '../../../model/wording';
import type { Rule } from '../../rule';

export const claimWaitNeverEnds: Rule = {
  id: 'claim-wait-never-ends',
  severity: 'warning',
  summary: 'Terraform waits for a claim that is bound only once a pod uses it.',
  explanation:
    'By default Terraform waits for a claim to be bound before it creates what refers to it. With ' +
    '`WaitForFirstConsumer` the claim waits for that very pod, and the apply times out. It is a warning because a ' +
    'workload that names the claim in plain text is created alongside it.',
  *check({ inventory, lookup }) {
    for (const claim of inventory.claims) {
      const { source, waitUntilBound } = claim;
      if (waitUntilBound === false || claim.volumeName || source.live) continue;
      const storageClass = lookup.storageClassOf(claim);
      if (!storageClass) continue;
      const mode = storageClass.volumeBindingMode;
      if (mode !== 'WaitForFirstConsumer' && !isUnknown(mode)) continue;
      const isOpen = isUnknown(mode) || isUnknown(waitUntilBound);
      yield {
        source,
        severity: isOpen ? 'info' : 'warning',
        message:
          `Terraform ${isUnknown(waitUntilBound) ? 'may wait' : 'waits'} for this claim to be bound, and the class ` +
          `${quote(storageClass.name)} binds with ${plain(mode)}. A claim that waits for its first pod is never bound ` +
          'while that pod waits for the claim, so the apply times out.',
        fix: `Set ${setting(source, 'waitUntilBound', false)}.`,
      };
    }
  },
};
