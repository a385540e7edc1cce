import { shared } from './global-setup';

export default function globalTeardown(): void {
  shared.removeLabSandbox?.();
}
