import { install } from './install';
import { createSandbox } from './sandbox';

/** Jest's global setup and teardown share nothing but `globalThis`. */
export const shared = globalThis as { removeLabSandbox?: () => void };

export default async function globalSetup(): Promise<void> {
  shared.removeLabSandbox = createSandbox(await install(process.env, console.error));
}
