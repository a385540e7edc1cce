import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';

const SETTING = 'CDKTF_PLACEMENT_CHROMIUM';

function findChromium(): string {
  const given = process.env[SETTING];
  if (given && !existsSync(given)) throw new Error(`${SETTING} is set to ${given}, which does not exist.`);
  const onPath = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)));
  const found = given || onPath.find((path) => existsSync(path));
  if (!found)
    throw new Error(`Chromium is not on PATH. Install it (apt-get install chromium), or set ${SETTING} to it.`);
  return found;
}

/** A headless Chromium that can look up no host, so that it reaches nothing but 127.0.0.1. */
export async function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: findChromium(),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
}
