import type { Namespace } from './inventory';
import type { AffinityTerm } from './pod';
import { type Labels, matches, type Selector } from './selector';
import { equal, some, type Truth, unknown } from './unknown';
import { NAMESPACE_NAME_LABEL } from './well-known';

/** A namespace's labels. Of one that the input does not declare, only the name label is known. */
export function namespaceLabels(name: string, declared: Namespace | undefined): Labels {
  return { ...(declared?.labels ?? { [unknown('labels')]: unknown('labels') }), [NAMESPACE_NAME_LABEL]: name };
}

/** Whether a term of a pod in `ownNamespace` looks at pods in `namespace`. */
export function termLooksIn(
  term: AffinityTerm,
  ownNamespace: string,
  namespace: string,
  labelsOfNamespace: Labels,
): Truth {
  const { namespaces, namespaceSelector } = term;
  if (namespaces.length === 0 && !namespaceSelector) return equal(ownNamespace, namespace);
  const listed = some(namespaces, (name) => equal(name, namespace));
  const selected = namespaceSelector ? matches(namespaceSelector, labelsOfNamespace) : 'no';
  return some([listed, selected], (truth) => truth);
}

/** A selector as the API server completes it from the pod's own labels. Keys that the pod lacks are skipped. */
export function withLabelKeys(
  selector: Selector,
  own: Labels,
  matchKeys: readonly string[],
  mismatchKeys: readonly string[] = [],
): Selector {
  const from = (keys: readonly string[], operator: string): Selector =>
    keys.flatMap((key) => (Object.hasOwn(own, key) ? [{ key, operator, values: [own[key] ?? ''] }] : []));
  return [...selector, ...from(matchKeys, 'In'), ...from(mismatchKeys, 'NotIn')];
}
