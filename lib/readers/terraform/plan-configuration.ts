import { blocks, type Fields, get, isFields, textOf, type Value } from './values';

/** A module instance in a plan's `configuration` section, which has references but not whole expressions. */
export class PlannedModule {
  private readonly resources = new Map<string, Fields>();
  private readonly children = new Map<string, PlannedModule>();
  private readonly passed = new Map<Value, string[]>();

  constructor(
    private readonly config: Value | undefined,
    /** Empty, or the module's address and a dot. */
    private readonly prefix = '',
    private readonly caller?: { readonly module: PlannedModule; readonly call: Value | undefined },
  ) {
    for (const resource of blocks(get(config, 'resources')).filter(isFields)) {
      this.resources.set(textOf(resource.address) ?? '', resource);
    }
  }

  /** The module at an address such as `module.a["x"].module.b`. */
  at(address: string): PlannedModule {
    const steps = [...address.slice(0, 4000).matchAll(/module\.([^.[]+)(?:\[(?:\d+|"(?:[^"\\]|\\.)*")\])?/g)];
    return steps.reduce<PlannedModule>((module, [instance, name = '']) => module.child(instance, name), this);
  }

  resource(address: string): Fields | undefined {
    return this.resources.get(address);
  }

  /** What an expression refers to, by absolute address, following variables out to the module's caller. */
  referencesOf(expression: Value | undefined): string[] {
    const all = blocks(get(expression, 'references')).flatMap((each) => textOf(each) ?? []);
    // Each reference is followed by its own prefixes, as in "a.b.id", "a.b".
    const whole = all.filter((each, index) => !/^[.[]/.test(remainder(all[index - 1] ?? '', each)));
    return [...new Set(whole)].map((each) => {
      const passed = each.startsWith('var.') ? get(get(this.caller?.call, 'expressions'), each.slice(4)) : undefined;
      const [outer, another] = passed ? (this.caller?.module.passedReferences(passed) ?? []) : [];
      return outer !== undefined && another === undefined && !variesByInstance(outer) ? outer : this.prefix + each;
    });
  }

  private passedReferences(expression: Value): string[] {
    const references = this.passed.get(expression) ?? this.referencesOf(expression);
    this.passed.set(expression, references);
    return references;
  }

  private child(instance: string, name: string): PlannedModule {
    let child = this.children.get(instance);
    if (!child) {
      const call = get(get(this.config, 'module_calls'), name);
      child = new PlannedModule(get(call, 'module'), `${this.prefix}${instance}.`, { module: this, call });
      this.children.set(instance, child);
    }
    return child;
  }
}

function remainder(text: string, prefix: string): string {
  return text.startsWith(prefix) ? text.slice(prefix.length) : '';
}

export function variesByInstance(reference: string): boolean {
  return /(^|\.)(each\.(key|value)|count\.index)\b/.test(reference);
}
