import type { Labels } from '../model/selector';
import type { Suppression } from '../model/source';
import { isUnknown } from '../model/unknown';

const KEY_PREFIX = 'cdktf-placement/ignore.';

/** From comments such as `# cdktf-placement:ignore single-replica a cron-like singleton`. */
export function suppressionsInComments(lines: readonly string[]): Suppression[] {
  return lines.flatMap((line) => {
    const [, rule, reason = ''] = /(?:#|\/\/)\s*cdktf-placement:ignore\b\s*([\w-]*)(.*)/.exec(line) ?? [];
    return rule === undefined ? [] : [{ rule, reason: reason.replace(/^[\s:-]+/, '').trim() }];
  });
}

/** From annotations or tags such as `cdktf-placement/ignore.single-replica: a cron-like singleton`. */
export function suppressionsInMap(map: Labels): Suppression[] {
  return Object.entries(map)
    .filter(([key]) => key.startsWith(KEY_PREFIX))
    .map(([key, reason]) => ({
      rule: key.slice(KEY_PREFIX.length),
      reason: isUnknown(reason) ? 'given at apply' : reason.trim(),
    }));
}
