import { type TerraformResource, Tokenization } from 'cdktf';

type ResourceClass = new (...args: never[]) => TerraformResource;

/**
 * A provider's resource class whose Terraform JSON leaves out the unset fields. The bindings emit every field of the
 * schema, and CDKTF's resolver then works through each key, twice, before it drops it.
 */
export function lean<T extends ResourceClass>(Resource: T): T {
  const Base = Resource as unknown as new (...args: unknown[]) => TerraformResource;
  const Lean = class extends Base {
    override toTerraform(): unknown {
      return withoutUnset(super.toTerraform());
    }
  };
  return Object.defineProperty(Lean, 'name', { value: Resource.name }) as unknown as T;
}

function withoutUnset(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Tokenization.isResolvable(value)) return value;
  if (Array.isArray(value)) return value.map(withoutUnset);
  const kept: Record<string, unknown> = {};
  for (const key in value) {
    const item = (value as Record<string, unknown>)[key];
    if (item !== undefined) kept[key] = withoutUnset(item);
  }
  return kept;
}
