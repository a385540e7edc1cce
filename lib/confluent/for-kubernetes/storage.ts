import type { ClusterDescription, Component } from '../description';
import type { Values } from '../release-plan';

function createdClassName({ storageClass, namespace, kafka }: ClusterDescription): string | undefined {
  return storageClass && `${namespace}-${kafka.name}`;
}

/** The size and the class of a component's disk, if it has one. */
export function disk(cluster: ClusterDescription, { volumeSize, options }: Component): Values {
  if (volumeSize === undefined) return {};
  const name = options.storageClassName ?? cluster.storageClassName ?? createdClassName(cluster);
  return { dataVolumeCapacity: volumeSize, storageClass: name && { name } };
}

export function storageClassObject(cluster: ClusterDescription): Record<string, Values> {
  if (cluster.storageClass === undefined) return {};
  const { provisioner, parameters, reclaimPolicy = 'Retain' } = cluster.storageClass;
  const storageClass = {
    apiVersion: 'storage.k8s.io/v1',
    kind: 'StorageClass',
    metadata: { name: createdClassName(cluster) },
    provisioner,
    parameters,
    reclaimPolicy,
    // A disk made before its pod is placed would choose the zone, and the spread could not hold.
    volumeBindingMode: 'WaitForFirstConsumer',
    allowVolumeExpansion: true,
  };
  return { storageClass };
}
