import type { Declarations } from './declarations';

const ADDRESS = /(?:data\.)?[A-Za-z_][\w-]{0,200}\.[A-Za-z_][\w-]{0,200}/g;
/** Keeps a long chain of resources from costing its length for each link. */
const MAX_DEPENDENCIES = 300;

/** The order in which Terraform creates a module's resources. Text that only looks like a reference counts as one. */
export class Dependencies {
  private readonly direct = new Map<string, string[]>();

  constructor(private readonly declared: Declarations) {}

  /** All that is created before a resource, by address without instance keys. Undefined when it is too much to list. */
  of(address: string): string[] | undefined {
    const found = new Set(this.mentionedBy(address));
    for (const each of found) {
      for (const next of this.mentionedBy(each)) found.add(next);
      if (found.size > MAX_DEPENDENCIES) return undefined;
    }
    return [...found];
  }

  private mentionedBy(address: string): string[] {
    let mentioned = this.direct.get(address);
    if (!mentioned) {
      // An escape such as \n must not run into the address that follows it.
      const text = JSON.stringify(this.definitionOf(address) ?? null).replace(/\\./g, ' ');
      mentioned = [...new Set(text.match(ADDRESS))].filter((each) => this.definitionOf(each) !== undefined);
      this.direct.set(address, mentioned);
    }
    return mentioned;
  }

  private definitionOf(address: string): unknown {
    const { locals, resources } = this.declared;
    return address.startsWith('local.') ? locals.get(address.slice('local.'.length)) : resources.get(address)?.body;
  }
}
