import { setTimeout as sleep } from 'node:timers/promises';

export { sleep };

/** Generous, because it only ever ends a run that is already broken. */
export const PATIENCE_MS = 180_000;

/** Polls until `check` gives something truthy, and resolves to that. */
export async function waitFor<T>(
  what: string,
  check: () => T | false | undefined | Promise<T | false | undefined>,
  { intervalMs = 25, timeoutMs = PATIENCE_MS } = {},
): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const result = await check();
    if (result) return result;
    if (Date.now() > deadline) throw new Error(`Gave up after ${timeoutMs / 1000} s waiting for ${what}.`);
    await sleep(intervalMs);
  }
}
