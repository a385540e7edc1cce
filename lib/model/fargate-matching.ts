import type { Labels } from './selector';
import { all, equal, isUnknown, some, type Truth, truthOf } from './unknown';

/** One selector of a Fargate profile. Namespace, keys and values may hold the wildcards `*` and `?`. */
export interface ProfileSelector {
  readonly namespace: string;
  readonly labels: Labels;
}

export function wildcardMatches(pattern: string, text: string): Truth {
  if (pattern === '*') return 'yes';
  if (isUnknown(pattern) || isUnknown(text) || !/[*?]/.test(pattern)) return equal(pattern, text);
  // Only the last "*" is ever retried, so no pattern takes more than quadratic time.
  let [p, t, star, resume] = [0, 0, -1, 0];
  while (t < text.length) {
    if (pattern[p] === '*') [star, resume] = [p++, t];
    else if (pattern[p] === '?' || pattern[p] === text[t]) [p, t] = [p + 1, t + 1];
    else if (star >= 0) [p, t] = [star + 1, ++resume];
    else return 'no';
  }
  return truthOf(/^\**$/.test(pattern.slice(p)));
}

export function selectorTakes(selector: ProfileSelector, namespace: string, labels: Labels): Truth {
  const both = (first: Truth, second: Truth): Truth => all([first, second], (truth) => truth);
  const hasLabel = ([key, value]: [string, string]): Truth =>
    some(Object.entries(labels), ([podKey, podValue]) =>
      both(wildcardMatches(key, podKey), wildcardMatches(value, podValue)),
    );
  return both(wildcardMatches(selector.namespace, namespace), all(Object.entries(selector.labels), hasLabel));
}
