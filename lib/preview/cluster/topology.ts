import type { Node } from '../../model/node';
import { ZONE_LABEL } from '../../model/well-known';

/** The nodes grouped by the value of one label. */
export interface Domains {
  readonly names: readonly string[];
  /** By node index: an index into `names`, or -1 for a node without the label. */
  readonly of: Int32Array;
}

/** The nodes, and what never changes about them. */
export class Topology {
  /** Taking turns by zone, which is the order in which the scheduler goes through them. */
  readonly nodes: readonly Node[];
  private readonly byKey = new Map<string, Domains>();

  constructor(nodes: readonly Node[]) {
    const seen = new Map<string | undefined, number>();
    const turns = nodes.map((node) => {
      const turn = seen.get(node.labels[ZONE_LABEL]) ?? 0;
      seen.set(node.labels[ZONE_LABEL], turn + 1);
      return { node, turn };
    });
    this.nodes = turns.sort((left, right) => left.turn - right.turn).map(({ node }) => node);
  }

  domains(key: string): Domains {
    let domains = this.byKey.get(key);
    if (!domains) {
      const ids = new Map<string, number>();
      const of = Int32Array.from(this.nodes, ({ labels }) => {
        const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
        if (value === undefined) return -1;
        if (!ids.has(value)) ids.set(value, ids.size);
        return ids.get(value) ?? -1;
      });
      this.byKey.set(key, (domains = { names: [...ids.keys()], of }));
    }
    return domains;
  }
}

/** The domain of a node, or -1. */
export function domainOf({ of }: Domains, node: number): number {
  return of[node] ?? -1;
}
