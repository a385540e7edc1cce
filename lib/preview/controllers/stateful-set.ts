import { orElse } from '../cluster/pod-type';
import type { SimPod } from '../cluster/state';
import { Controller } from './controller';

export class StatefulSetController extends Controller {
  reconcile(): boolean {
    const ordered = this.workload.podManagementPolicy !== 'Parallel';
    const byOrdinal = new Map([...this.pods].map((pod) => [pod.ordinal ?? 0, pod]));
    const isHealthy = (pod: SimPod | undefined): boolean => pod !== undefined && pod.ready && !pod.terminating;

    for (let ordinal = 0; ordinal < this.replicas; ordinal++) {
      const pod = byOrdinal.get(ordinal);
      // A replacement waits until the pod of that name is gone.
      if (!pod) this.create(ordinal < this.partition ? this.setup.revisions[0] : this.revision, ordinal);
      if (ordered && !isHealthy(pod)) return false;
    }
    for (const [ordinal, pod] of [...byOrdinal].sort(([a], [b]) => b - a)) {
      if (ordinal < this.replicas) break;
      this.simulation.terminate(pod);
      if (ordered) return false;
    }
    for (let ordinal = this.replicas - 1; ordinal >= this.partition; ordinal--) {
      const pod = byOrdinal.get(ordinal);
      if (pod && this.isOutdated(pod)) this.simulation.terminate(pod);
      if (!isHealthy(pod)) break;
    }
    return false;
  }

  override isOutdated(pod: SimPod): boolean {
    return super.isOutdated(pod) && (pod.ordinal ?? 0) >= this.partition && this.workload.strategy.type !== 'OnDelete';
  }

  private get partition(): number {
    return Math.max(0, orElse(this.workload.strategy.partition, 0));
  }
}
