import { type TerraformResource, Tokenization } from 'cdktf';

type ResourceClass = new (...args: never[]) => TerraformResource;

/** A provider's resource class that synthesizes the same JSON, without the two things that make the bindings slow. */
export function lean<T extends ResourceClass>(Resource: T): T {
  const Base = Resource as unknown as new (...args: unknown[]) => TerraformResource;
  const Lean = class extends Base {
    // Each nested block of the schema, used or not, formats and keeps a stack trace that only points into the bindings.
    constructor(...args: unknown[]) {
      const format = Error.prepareStackTrace;
      Reflect.set(Error, 'prepareStackTrace', () => '');
      try {
        super(...args);
      } finally {
        Reflect.set(Error, 'prepareStackTrace', format);
      }
    }

    // The bindings emit every unset field too, and CDKTF's resolver works through each, twice, before it drops it.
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
