/**
 * Whether a provisioner's volumes ignore `ReadWriteOnce`: a shared file system is not attached to a node, and a local
 * volume draws all its pods to its own.
 */
export function isNeverAttached(provisioner: string): boolean {
  return /\befs\b|nfs|fsx|smb|cephfs|filestore|file\.csi|azure-file|local|host-?path|no-provisioner|lvm/i.test(
    provisioner,
  );
}
