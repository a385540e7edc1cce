import type { ProfileSelector } from '../../model/fargate-matching';
import type { FargateProfile } from '../../model/inventory';
import { isUnknown } from '../../model/unknown';
import { FARGATE_ZONE_LABEL } from '../../model/well-known';
import { suppressionsInMap } from '../suppressions';
import type { Resource } from './resource';
import { blocks, booleanOf, dig, type Fields, get, isFields, labelsOf, reference, textOf } from './values';

/** The output of the common VPC module, when it is the whole expression. */
const PUBLIC_OUTPUT = /^\W*module\.[\w-]+\.public_subnets(\[\d+\])?\W*$/;

/** The zone of each subnet that the input shows, by its id, known or not. */
export function subnetZones(resources: readonly Resource[]): Map<string, string> {
  const zones = new Map<string, string>();
  for (const { type, source, values } of resources) {
    if (type === 'aws_subnet' || type === 'data.aws_subnet') {
      const zone = textOf(values.availability_zone);
      if (!zone || isUnknown(zone)) continue;
      zones.set(reference(`${source.address}.id`), zone).set(textOf(values.id) ?? '', zone);
    } else if (type === 'data.aws_subnets') {
      const filter = blocks(values.filter).find((each) => get(each, 'name') === 'availability-zone');
      const [zone, another] = blocks(get(filter, 'values'));
      if (typeof zone !== 'string' || isUnknown(zone) || another !== undefined) continue;
      zones.set(reference(`${source.address}.ids`), zone);
      for (const id of blocks(values.ids)) zones.set(textOf(id) ?? '', zone);
    }
  }
  zones.delete('');
  return zones;
}

/** The values of each subnet that the input shows, by its id, known or not. */
export function subnetsById(resources: readonly Resource[]): Map<string, Fields> {
  const subnets = new Map<string, Fields>();
  for (const { type, source, values } of resources) {
    if (type === 'aws_subnet' || type === 'data.aws_subnet')
      subnets.set(reference(`${source.address}.id`), values).set(textOf(values.id) ?? '', values);
  }
  subnets.delete('');
  return subnets;
}

export function fargateProfileOf(
  resource: Resource,
  zoneOfSubnet: ReadonlyMap<string, string>,
  subnets: ReadonlyMap<string, Fields>,
): FargateProfile {
  const { source, values } = resource;
  const text = (argument: string): string => textOf(values[argument]) ?? reference(`${source.address}.${argument}`);
  const selectors = blocks(values.selector)
    .filter(isFields)
    .map(({ namespace, labels }) => ({ namespace: textOf(namespace) ?? '', labels: labelsOf(labels) }));
  const ids = [...new Set(blocks(values.subnet_ids).flatMap((id) => textOf(id) ?? []))];
  const zones = ids.map((id) => zoneOfSubnet.get(id));
  const isPublic = (id: string): boolean =>
    booleanOf(subnets.get(id)?.map_public_ip_on_launch) === true || (isUnknown(id) && PUBLIC_OUTPUT.test(id));
  return {
    source: { ...source, suppressions: [...source.suppressions, ...suppressionsInMap(labelsOf(values.tags))] },
    name: text('fargate_profile_name'),
    clusterName: text('cluster_name'),
    selectors,
    hasUnknownSelectors: blocks(values.selector).some(isUnknown),
    subnetIds: Array.isArray(values.subnet_ids) ? ids : undefined,
    zones:
      zones.length > 0 && zones.every((zone) => zone !== undefined)
        ? [...new Set(zones)].sort()
        : zoneByLabel(selectors),
    zoneIds: ids.flatMap((id) => textOf(subnets.get(id)?.availability_zone_id) ?? []),
    publicSubnets: ids.filter(isPublic),
    createBeforeDestroy: resource.createBeforeDestroy,
    hasDeleteTimeout: isUnknown(values.timeouts) || Boolean(dig(values, 'timeouts', 'delete')),
  };
}

/** Our zonal profiles say their zone, and a precondition holds their subnets to it. */
function zoneByLabel(selectors: readonly ProfileSelector[]): string[] | undefined {
  const [zone, ...others] = new Set(selectors.map(({ labels }) => labels[FARGATE_ZONE_LABEL]));
  return zone === undefined || others.length > 0 || isUnknown(zone) || /[*?]/.test(zone) ? undefined : [zone];
}
