import type { Api } from './api';
import { isProbe } from './pods';

/** A local copy of one kind of object, kept current by a watch. */
export class Mirror {
  readonly objects = new Map<string, any>();
  /** Each is called after every change, with the object that changed. */
  readonly listeners = new Set<(object: any) => void>();
  private failure: unknown;
  private stopped = false;

  constructor(
    private readonly api: Api,
    private readonly path: string,
  ) {}

  get items(): any[] {
    return [...this.objects.values()];
  }

  async start(): Promise<void> {
    const { items, metadata } = await this.api.get(this.path);
    for (const item of items) this.apply('ADDED', item);
    this.follow(metadata.resourceVersion).catch((error) => (this.failure = error));
  }

  /** The watch itself ends when the API client closes. */
  stop(): void {
    this.stopped = true;
  }

  assertRunning(): void {
    if (this.failure) throw new Error(`The watch on ${this.path} broke: ${this.failure}`);
  }

  /** Resumes where it left off, so that listeners miss no state. */
  private async follow(resourceVersion: string): Promise<void> {
    while (!this.stopped) {
      for await (const { type, object } of this.api.watch(this.path, resourceVersion)) {
        if (type === 'ERROR') throw new Error(object.message);
        resourceVersion = object.metadata.resourceVersion;
        if (type !== 'BOOKMARK') this.apply(type, object);
      }
    }
  }

  private apply(type: string, object: any): void {
    if (isProbe(object)) return;
    if (type === 'DELETED') this.objects.delete(object.metadata.uid);
    else this.objects.set(object.metadata.uid, object);
    for (const listener of this.listeners) listener(object);
  }
}
