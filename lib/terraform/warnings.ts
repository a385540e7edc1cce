import { Annotations } from 'cdktf';
import type { IConstruct } from 'constructs';

const WARNING = '@cdktf/warn';

/** Adds a warning to the synthesis. The id is public: users search for it and filter by it. */
export function addWarning(construct: IConstruct, id: string, message: string): void {
  Annotations.of(construct).addWarning(`[${id}] ${message}`);
}

/** Takes back a warning that later code has answered. Metadata cannot be removed, so it gets a type that nothing reads. */
export function retractWarning(construct: IConstruct, id: string): void {
  for (const entry of construct.node.metadata) {
    if (entry.type === WARNING && String(entry.data).startsWith(`[${id}] `)) {
      Object.assign(entry, { type: 'cdktf-placement/retracted' });
    }
  }
}
