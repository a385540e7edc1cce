import { emptyInventory, type Inventory } from '../model/inventory';
import { isUnknown } from '../model/unknown';
import { plain } from '../model/wording';
import { type Document, objectsIn } from './documents';
import { addManifest } from './manifest';
import { at, name, text } from './manifest/values';
import { suppressionsInComments } from './suppressions';

/** Reads Kubernetes YAML or JSON, as from `helm template` or `kubectl get`. */
export function readManifests(documents: readonly Document[], file?: string): Inventory {
  const inventory = emptyInventory();
  for (const { value, line, text: content } of documents) {
    const suppressions = content?.includes('cdktf-placement:') ? suppressionsInComments(content.split('\n')) : [];
    for (const object of objectsIn(value)) {
      const metadata = at(object, 'metadata');
      const label = name(at(metadata, 'name')) ?? name(at(metadata, 'generateName')) ?? '(no name)';
      const address = [text(object.kind), name(at(metadata, 'namespace')), label]
        .flatMap((part) => (isUnknown(part) ? plain(part) : (part ?? [])))
        .join('/');
      const live = at(metadata, 'resourceVersion') !== undefined || undefined;
      addManifest(inventory, object, { address, spelling: 'kubernetes', file, line, live, suppressions });
    }
  }
  return inventory;
}
