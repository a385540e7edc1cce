import { ANNOTATION_KEY, DNS_SUBDOMAIN, LABEL_VALUE } from '../model/names';
import { type KeysOf, type PropCheck, show } from '../terraform/prop-check';
import { isToken } from '../terraform/tokens';
import type { ConfluentCloud, ConfluentClusterProps, ConfluentStorageClass } from './cluster-props';

const CLOUD_KEYS: KeysOf<ConfluentCloud> = { name: true, region: true, zones: true };
const STORAGE_KEYS: KeysOf<ConfluentStorageClass> = { provisioner: true, parameters: true, reclaimPolicy: true };

export function resolveZones(check: PropCheck, cloud: ConfluentCloud | undefined): string[] {
  if (cloud === undefined) return [];
  check.options('cloud', cloud, CLOUD_KEYS);
  check.literal('cloud.name', cloud.name, 'which annotations are written');
  check.oneOf('cloud.name', check.required('cloud.name', cloud.name, "Such as 'aws'."), [
    'aws',
    'gcp',
    'azure',
    'private',
  ]);
  check.text('cloud.region', cloud.region, LABEL_VALUE);
  const zones = [...check.list('cloud.zones', cloud.zones)];
  check.distinct('a zone in cloud.zones', zones, 'List each once.');
  const namedAfterRegion = (cloud.name === 'aws' || cloud.name === 'gcp') && !isToken(cloud.region);
  zones.forEach((zone, index) => {
    check.text(`cloud.zones[${index}]`, check.required(`cloud.zones[${index}]`, zone, 'Name the zone.'), LABEL_VALUE);
    if (namedAfterRegion && !isToken(zone) && !zone.startsWith(cloud.region ?? '')) {
      check.fail(
        `cloud.zones[${index}]`,
        zone,
        `is not in the region ${show(cloud.region)}`,
        'Correct one of the two.',
      );
    }
  });
  return zones;
}

export function checkStorage(check: PropCheck, { storageClass, storageClassName }: ConfluentClusterProps): void {
  check.text('storageClassName', storageClassName, DNS_SUBDOMAIN);
  if (storageClass === undefined) return;
  if (storageClassName !== undefined)
    check.fail('storageClassName', storageClassName, 'cannot go with storageClass', 'Keep one.');
  check.options('storageClass', storageClass, STORAGE_KEYS);
  check.required('storageClass.provisioner', storageClass.provisioner, "Such as 'ebs.csi.aws.com'.");
  // The API server holds it to the rule for annotation keys.
  check.text('storageClass.provisioner', storageClass.provisioner, { ...ANNOTATION_KEY, example: 'ebs.csi.aws.com' });
  check.textEntries('storageClass.parameters', storageClass.parameters);
  check.oneOf('storageClass.reclaimPolicy', storageClass.reclaimPolicy, ['Retain', 'Delete']);
}
