import { type Api, ignoring } from './api';
import type { Mirror } from './mirror';
import { describePod, isReady, isTerminating, type Pod, podPath } from './pods';

const READINESS = ['ContainersReady', 'Ready'];

/** Stands in for every node's kubelet. It runs nothing: it only writes what a kubelet would report. */
export class Kubelet {
  /** Nodes whose kubelet is out of reach, so that no pod starts there. */
  readonly lostNodes = new Set<string>();
  private held: (pod: Pod) => boolean = () => false;
  private addresses = 0;

  constructor(
    private readonly api: Api,
    private readonly pods: Mirror,
    private readonly nodes: Mirror,
    private readonly onError: (error: unknown) => void,
  ) {
    pods.listeners.add((pod) => this.sync(pod));
  }

  /** Matching pods, present and future, are Running with an IP but not Ready. Replaces the previous predicate. */
  holdUnready(predicate: (pod: Pod) => boolean): void {
    this.held = predicate;
    for (const pod of this.pods.items) this.sync(pod);
  }

  reset(): void {
    this.held = () => false;
    this.lostNodes.clear();
  }

  /** Whether the kubelet still has to act on this pod. */
  owes(pod: any): boolean {
    if (!pod.spec.nodeName) return false;
    if (isTerminating(pod)) return pod.metadata.deletionGracePeriodSeconds !== 0;
    if (this.lostNodes.has(pod.spec.nodeName) || ['Succeeded', 'Failed'].includes(pod.status.phase)) return false;
    return pod.status.phase !== 'Running' || isReady(pod) !== this.shouldBeReady(pod);
  }

  private shouldBeReady(pod: any): boolean {
    return !this.held(describePod(pod, this.nodes.items));
  }

  private sync(pod: any): void {
    if (!this.pods.objects.has(pod.metadata.uid)) return;
    // A conflict means that the pod has changed, so the watch is about to bring it here again.
    this.act(pod).catch(ignoring(404, 409)).catch(this.onError);
  }

  private async act(pod: any): Promise<void> {
    if (!this.owes(pod)) return;
    if (isTerminating(pod)) {
      // The uid spares a StatefulSet's next pod of the same name.
      await this.api.delete(podPath(pod), { gracePeriodSeconds: 0, preconditions: { uid: pod.metadata.uid } });
    } else {
      await this.api.put(`${podPath(pod)}/status`, { ...pod, status: this.runningStatus(pod) });
    }
  }

  private runningStatus(pod: any): object {
    const now = new Date().toISOString();
    const ready = this.shouldBeReady(pod);
    const startTime = pod.status.startTime ?? now;
    const podIP = pod.status.podIP ?? this.nextAddress();
    return {
      ...pod.status,
      phase: 'Running',
      startTime,
      podIP,
      podIPs: [{ ip: podIP }],
      conditions: [
        ...(pod.status.conditions ?? []).filter(({ type }: any) => !['Initialized', ...READINESS].includes(type)),
        { type: 'Initialized', status: 'True', lastTransitionTime: startTime },
        ...READINESS.map((type) => ({ type, status: ready ? 'True' : 'False', lastTransitionTime: now })),
      ],
      containerStatuses: pod.spec.containers.map(({ name, image }: any) => ({
        name,
        image,
        ready,
        started: true,
        state: { running: { startedAt: startTime } },
      })),
    };
  }

  /** Only data for EndpointSlices, which refuse loopback addresses. Nothing connects to it. */
  private nextAddress(): string {
    const n = ++this.addresses;
    return `10.${128 + (n >> 16)}.${(n >> 8) & 255}.${n & 255}`;
  }
}
