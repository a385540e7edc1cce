import { DNS_LABEL, LABEL_KEY, LABEL_VALUE, type Syntax } from './names';
import { GIBIBYTE, MEBIBYTE } from './quantity';
import { satisfies, type Selector } from './selector';
import { isUnknown } from './unknown';
import { COMPUTE_TYPE } from './well-known';

export const PROFILES_PER_CLUSTER = 10;
export const SELECTORS_PER_PROFILE = 5;
export const LABELS_PER_SELECTOR = 5;
export const MAX_EPHEMERAL_STORAGE = 175 * GIBIBYTE;

/** The API takes 100 characters, but the name becomes a label value on each pod. */
export const PROFILE_NAME: Syntax = {
  description:
    'at most 63 letters, digits, "-" and "_", starting and ending with a letter or digit, and not starting with "eks-"',
  example: 'apps',
  accepts: (text) => text !== '' && LABEL_VALUE.accepts(text) && !/^eks-|\./i.test(text),
};

function withWildcards(syntax: Syntax): Syntax {
  return {
    ...syntax,
    description: `${syntax.description}, with "*" and "?" as wildcards`,
    accepts: (text) => syntax.accepts(text.replace(/[*?]/g, 'x')),
  };
}

export const NAMESPACE_PATTERN = withWildcards(DNS_LABEL);
export const LABEL_KEY_PATTERN = withWildcards(LABEL_KEY);
export const LABEL_VALUE_PATTERN = withWildcards(LABEL_VALUE);

/** A size of Fargate pod, which is what AWS bills. */
export interface FargateSize {
  /** Virtual CPUs, from 0.25 to 16. */
  readonly vcpu: number;
  /** Memory in GB, from 0.5 to 120. */
  readonly memoryGb: number;
}

function sizes(vcpu: number, from: number, to: number, step = 1): FargateSize[] {
  return Array.from({ length: (to - from) / step + 1 }, (_, index) => ({ vcpu, memoryGb: from + index * step }));
}

const SIZES = [
  { vcpu: 0.25, memoryGb: 0.5 },
  ...sizes(0.25, 1, 2),
  ...sizes(0.5, 1, 4),
  ...sizes(1, 2, 8),
  ...sizes(2, 4, 16),
  ...sizes(4, 8, 30),
  ...sizes(8, 16, 60, 4),
  ...sizes(16, 32, 120, 8),
];

export const LARGEST_SIZE = '16 vCPU and 120 GB, of which Fargate keeps 256 MB';

/** The smallest size that holds a pod's requests and Fargate's own 256 MB; undefined when none does. */
export function fargateSize(cores: number, bytes: number): FargateSize | undefined {
  const millicores = Math.round(cores * 1000);
  const size = SIZES.find(
    ({ vcpu, memoryGb }) => vcpu * 1000 >= millicores && memoryGb * GIBIBYTE >= bytes + 256 * MEBIBYTE,
  );
  return size && { ...size };
}

/** GPUs and other accelerators. */
export function isDeviceResource(resource: string): boolean {
  return /gpu|neuron|inferentia|\/efa$/i.test(resource) && !isUnknown(resource);
}

/** The node labels that are the same on every Fargate node. */
export const FARGATE_NODE_LABELS: Readonly<Record<string, string>> = {
  'kubernetes.io/os': 'linux',
  'beta.kubernetes.io/os': 'linux',
  'kubernetes.io/arch': 'amd64',
  'beta.kubernetes.io/arch': 'amd64',
  [COMPUTE_TYPE]: 'fargate',
};

/** The key of a requirement that no Fargate node meets: they have only standard labels, and none of a node group's. */
export function keyThatFargateFails(selector: Selector): string | undefined {
  const variesByNode =
    /^(topology|failure-domain\.beta)\.kubernetes\.io\/|^kubernetes\.io\/hostname$|^topology\.k8s\.aws\//;
  return selector.find(
    (requirement) => !variesByNode.test(requirement.key) && satisfies(requirement, FARGATE_NODE_LABELS) === 'no',
  )?.key;
}
