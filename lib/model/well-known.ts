export const ZONE_LABEL = 'topology.kubernetes.io/zone';
export const HOSTNAME_LABEL = 'kubernetes.io/hostname';
export const APP_NAME_LABEL = 'app.kubernetes.io/name';

/** The Deployment controller puts this on each pod, with one value per revision. */
export const TEMPLATE_HASH_LABEL = 'pod-template-hash';
