import { DNS_SUBDOMAIN } from '../../model/names';
import { HIDDEN, type PropCheck } from '../../terraform/prop-check';
import type { ConfluentStorageClass } from '../cluster-props';
import type { ClusterDescription, Component } from '../description';
import type { Values } from '../release-plan';
import { wholeBytes } from './quantities';

// The provisioners built into Kubernetes 1.21, which need no driver.
const CLOUD_DISKS: Readonly<Record<string, ConfluentStorageClass>> = {
  aws: { provisioner: 'kubernetes.io/aws-ebs', parameters: { type: 'gp2', encrypted: 'true' } },
  gcp: { provisioner: 'kubernetes.io/gce-pd', parameters: { type: 'pd-ssd' } },
  azure: {
    provisioner: 'kubernetes.io/azure-disk',
    parameters: { kind: 'Managed', storageaccounttype: 'Premium_LRS' },
  },
};
const BUILT_IN_ZONE_LABEL = 'failure-domain.beta.kubernetes.io/zone';

/** The components that are given the zones. Each gets storage classes named after it, with no namespace in the name. */
export function zonedComponents({ zones, components }: ClusterDescription): Component[] {
  if (zones.length === 0) return [];
  return components.filter(({ volumeSize, options }) => volumeSize && options.storageClassName === undefined);
}

function storageClassOf({ storageClass, cloud }: ClusterDescription): ConfluentStorageClass | undefined {
  return storageClass ?? CLOUD_DISKS[cloud?.name ?? 'private'];
}

/** The part of `global.provider` that places disks. The chart reads the zones only beside `storage`. */
export function zoneValues(cluster: ClusterDescription, component: Component): Values {
  const storageClass = storageClassOf(cluster);
  if (!storageClass || !zonedComponents(cluster).includes(component)) return {};
  const { provisioner, parameters, reclaimPolicy = 'Retain' } = storageClass;
  const { zones } = cluster;
  const isBuiltIn = Object.values(CLOUD_DISKS).some((disks) => disks.provisioner === provisioner);
  return {
    kubernetes: { deployment: { zones } },
    storage: {
      provisioner,
      parameters,
      reclaimPolicy,
      allowVolumeExpansion: true,
      // The chart puts the zone in a class's name only, so a disk made before its pod could land anywhere.
      volumeBindingMode: 'WaitForFirstConsumer',
      // Each CSI driver has a zone label of its own.
      allowedTopologies: isBuiltIn
        ? [{ matchLabelExpressions: [{ key: BUILT_IN_ZONE_LABEL, values: zones }] }]
        : undefined,
    },
  };
}

/** Under any other key the chart would add a second disk and leave the first as it is. */
export function volumeValues({ kind, volumeSize, options }: Component): Values | undefined {
  if (volumeSize === undefined) return undefined;
  const size = wholeBytes(volumeSize);
  if (kind === 'zookeeper') return { data: size, txnlog: wholeBytes(options.logVolumeSize ?? '10Gi') };
  return kind === 'ksql' ? { data: size } : { data0: size };
}

export function checkStorage(check: PropCheck, cluster: ClusterDescription): void {
  const { zones, storageClass, storageClassName, components } = cluster;
  if (zones.length === 0) {
    if (storageClass === undefined) return;
    const fix = 'List cloud.zones, or create the class yourself and give storageClassName.';
    check.fail('storageClass', HIDDEN, 'is created once per zone on Operator 1.x, and there is none', fix);
  }
  const zoned = zonedComponents(cluster);
  if (storageClassName !== undefined || zoned.length === 0) {
    const fix = 'Remove storageClassName; or remove the zones, and keep the pods apart with podAntiAffinity.';
    check.fail('cloud.zones', zones, 'has no effect with an existing storage class on Operator 1.x', fix);
  }
  if (!storageClassOf(cluster)) {
    const fix = 'Set storageClass with your provisioner, or remove the zones.';
    check.fail('cloud.zones', zones, 'has no effect without storageClass on Operator 1.x', fix);
  }
  zones.forEach((zone, index) => check.text(`cloud.zones[${index}]`, zone, DNS_SUBDOMAIN));
  for (const { kind, options } of components) {
    if (options.storageClassName === undefined) continue;
    check.warn('zones-ignored', `Operator 1.x does not apply cloud.zones to ${kind}, as it has a storageClassName.`);
  }
}
