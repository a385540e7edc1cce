import type { Construct } from 'constructs';
import { DNS_LABEL, DNS_SUBDOMAIN, LABEL_VALUE } from '../model/names';
import { APP_NAME_LABEL, TEMPLATE_HASH_LABEL } from '../model/well-known';
import { claim } from '../terraform/claims';
import { mergeMaps } from '../terraform/maps';
import { type PropCheck, show } from '../terraform/prop-check';
import { isToken } from '../terraform/tokens';
import type { SpreadWorkloadProps } from './placement-props';

/** The one derived selector label. It is ours alone, so no chart's pods carry it and no user needs to change it. */
export const WORKLOAD_LABEL = 'cdktf-placement/workload';

/** What a workload is called and how its pods are found. All of it is permanent but for the labels. */
export interface Identity {
  readonly name: string;
  readonly namespace: string;
  readonly selectorLabels: Record<string, string>;
  /** For every object. */
  readonly labels: Record<string, string> | undefined;
  /** For the pods, in order of precedence, as the maps that they are merged from: any of those may be a token. */
  readonly podLabelMaps: (Record<string, string> | undefined)[];
}

export function resolveIdentity(check: PropCheck, id: string, props: SpreadWorkloadProps): Identity {
  const { name = id, namespace = 'default', selectorLabels = { [WORKLOAD_LABEL]: name } } = props;
  const nameProp = props.name === undefined ? 'name, which defaults to the id' : 'name';
  check.text(nameProp, name, DNS_SUBDOMAIN);
  check.text('namespace', namespace, DNS_LABEL);
  const nameFitsLabel = isToken(name) || LABEL_VALUE.accepts(name);
  if (!nameFitsLabel && props.selectorLabels === undefined) {
    check.fail(nameProp, name, 'is too long for the label that selects the pods', 'Use at most 63 characters.');
  }
  checkSelectorLabels(check, props.selectorLabels);
  checkUserLabels(check, 'labels', props.labels, selectorLabels);
  checkUserLabels(check, 'podLabels', props.podLabels, selectorLabels);
  check.annotations('annotations', props.annotations);
  check.annotations('podAnnotations', props.podAnnotations);

  const defaults = nameFitsLabel ? { [APP_NAME_LABEL]: name } : undefined;
  return {
    name,
    namespace,
    selectorLabels,
    labels: mergeMaps(defaults, props.labels, selectorLabels),
    podLabelMaps: [defaults, props.labels, props.podLabels, selectorLabels],
  };
}

function checkSelectorLabels(check: PropCheck, labels: Record<string, string> | undefined): void {
  if (labels === undefined) return;
  checkUserLabels(check, 'selectorLabels', labels, {});
  if (Object.keys(labels).length === 0) {
    check.fail(
      'selectorLabels',
      labels,
      'would select every pod',
      "Copy the existing workload's matchLabels, or leave it out.",
    );
  }
}

function checkUserLabels(
  check: PropCheck,
  prop: string,
  labels: Record<string, string> | undefined,
  selectorLabels: Record<string, string>,
): void {
  check.labels(prop, labels);
  for (const [key, value] of Object.entries(labels ?? {})) {
    const path = `${prop}[${show(key)}]`;
    if (key === TEMPLATE_HASH_LABEL) check.fail(path, value, 'belongs to the Deployment controller', 'Remove it.');
    if (isToken(key) || (Object.hasOwn(selectorLabels, key) && selectorLabels[key] === value)) continue;
    if (Object.hasOwn(selectorLabels, key)) {
      check.fail(
        path,
        value,
        `differs from the selector's ${show(selectorLabels[key])}`,
        'Remove it: the construct sets it.',
      );
    }
    if (key.startsWith('cdktf-placement/') && prop !== 'selectorLabels') {
      check.fail(path, value, "uses the prefix of this library's own labels", 'Choose another key.');
    }
  }
}

/** Refuses a second workload of one name, whose selector and budget would take the first one's pods. */
export function claimName(check: PropCheck, owner: Construct, identity: Identity, props: SpreadWorkloadProps): void {
  const first = claim(owner, `workload/${props.provider?.alias ?? ''}/${identity.namespace}/${identity.name}`);
  if (first) {
    const problem = `is already used by ${first.node.path} in namespace ${show(identity.namespace)}`;
    check.fail('name', identity.name, problem, 'Give one of them another name or namespace.');
  }
}

/** The metadata of an object that belongs to the workload. */
export function objectMetadata(
  identity: Identity,
  name = identity.name,
): { name: string; namespace: string; labels?: Record<string, string> } {
  return { name, namespace: identity.namespace, labels: identity.labels };
}
