import { writeFileSync } from 'node:fs';
import { apiFacts, identityFacts, lockFile, readLock } from './locks';

// It only adds. A line that no longer holds is a breaking change, and must be taken out by hand.
function extend(name: 'api' | 'identities', facts: string[]): void {
  writeFileSync(lockFile(name), `${[...new Set([...readLock(name), ...facts])].sort().join('\n')}\n`);
}

extend('identities', identityFacts());
void apiFacts().then((facts) => extend('api', facts));
