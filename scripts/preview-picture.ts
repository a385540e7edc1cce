import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { previewAsHtml } from '../lib/preview/reports/html/page';
import { runPreview } from '../lib/preview/run';
import { readInputs } from '../lib/readers/inputs';
import { launchChromium } from '../test/support/chromium';

// Makes docs/preview.png. Run it with: npx tsx scripts/preview-picture.ts

function spreadByZone(name: string, constraint: object = {}): object {
  const labels = { app: name };
  const spread = {
    maxSkew: 1,
    topologyKey: 'topology.kubernetes.io/zone',
    whenUnsatisfiable: 'DoNotSchedule',
    labelSelector: { matchLabels: labels },
    ...constraint,
  };
  const containers = [{ name, image: `${name}:1`, resources: { requests: { cpu: '250m', memory: '256Mi' } } }];
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name },
    spec: {
      replicas: 3,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers, topologySpreadConstraints: [spread] } },
    },
  };
}

async function main(): Promise<void> {
  const items = [
    spreadByZone('hand-written'),
    spreadByZone('sound', { matchLabelKeys: ['pod-template-hash'], nodeTaintsPolicy: 'Honor' }),
  ];
  const browser = await launchChromium();
  const folder = mkdtempSync(join(tmpdir(), 'preview-picture-'));
  try {
    writeFileSync(join(folder, 'workloads.json'), JSON.stringify({ kind: 'List', items }));
    const page = await browser.newPage({ viewport: { width: 1040, height: 400 }, deviceScaleFactor: 1.25 });
    await page.setContent(previewAsHtml(runPreview(await readInputs([folder]))));
    await page.evaluate('location.hash = "rollout"; scrollTo(0, 0)');
    await page.screenshot({ path: join(__dirname, '..', 'docs', 'preview.png'), fullPage: true });
  } finally {
    rmSync(folder, { recursive: true });
    await browser.close();
  }
}

void main();
