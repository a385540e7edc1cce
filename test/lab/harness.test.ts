import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { ConfigMapV1 } from '@cdktf/provider-kubernetes/lib/config-map-v1';
import { TerraformVariable } from 'cdktf';
import { type Build, run, tempFolder, useLab, waitFor } from './harness';
import { ControlPlane } from './harness/control-plane';
import { install } from './harness/install';

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

describe('installing', () => {
  test('says what to install when there is no conda tool', async () => {
    const env = { PATH: tempFolder('path'), CDKTF_PLACEMENT_LAB_CACHE: tempFolder('cache') };
    await expect(install(env)).rejects.toThrow('none of micromamba, mamba or conda is on PATH');
  });

  test.each([
    ['fails', 'echo disk full; exit 1', /conda could not install.*disk full/s],
    ['leaves programs out', 'exit 0', /incomplete: no terraform, tofu/],
  ])('keeps nothing of an install that %s', async (_, ending, message) => {
    const env = { PATH: tempFolder('path'), CDKTF_PLACEMENT_LAB_CACHE: tempFolder('cache') };
    const script = `#!/bin/sh\nwhile [ "$1" != --prefix ]; do shift; done\n/bin/mkdir "$2"\n${ending}\n`;
    fs.writeFileSync(join(env.PATH, 'conda'), script, { mode: 0o755 });
    await expect(install(env)).rejects.toThrow(message);
    expect(fs.readdirSync(env.CDKTF_PLACEMENT_LAB_CACHE)).toEqual([]);
  });
});

describe('cleaning up', () => {
  test('stop leaves no process and no folder', async () => {
    const plane = await ControlPlane.start();
    const pids = plane.processes.map(({ pid }) => pid!);
    const before = pids.filter(isAlive);
    await plane.stop();
    expect(before).toHaveLength(4);
    expect(pids.filter(isAlive)).toEqual([]);
    expect(fs.existsSync(plane.dir)).toBe(false);
  });

  test.each(['SIGINT', 'SIGKILL'] as const)('a run that ends by %s leaves no process and no folder', async (signal) => {
    const folder = tempFolder('guarded');
    const script = `
      require('./harness/guard').guardFolder(${JSON.stringify(folder)});
      console.log(String(new (require('./harness/processes').Process)('/bin/sleep', ['600'], { env: {} }).pid));`;
    const runner = spawn(process.execPath, ['--require', 'tsx/cjs', '--eval', script], { cwd: __dirname });
    const pid = Number(String(await once(runner.stdout, 'data')));
    expect(isAlive(pid)).toBe(true);

    runner.kill(signal);

    await expect(waitFor('the cleanup', () => !isAlive(pid) && !fs.existsSync(folder))).resolves.toBe(true);
  });
});

describe('the cluster', () => {
  const lab = useLab();
  const labels = { 'app.kubernetes.io/name': 'api' };
  const selector = { matchLabels: labels };
  const template = { metadata: { labels }, spec: { containers: [{ name: 'api', image: 'api:1' }] } };
  const create = (group: string, resource: string, spec: object, namespace = 'default') =>
    lab.api.post(`${group}/namespaces/${namespace}/${resource}`, { metadata: { name: 'api' }, spec });
  const deploy = (resource: string, replicas: number, namespace?: string) =>
    create('/apis/apps/v1', resource, { replicas, selector, template }, namespace);

  test('a drain waits for a budget that allows it, and rejects under one that does not', async () => {
    await lab.addZones({ a: 1 });
    await deploy('deployments', 3);
    await create('/apis/policy/v1', 'poddisruptionbudgets', { selector, maxUnavailable: 1 });
    await lab.rollout('api');
    await lab.addZones({ b: 1 });

    await lab.drain('a-1');
    expect(await lab.placement('api')).toEqual({ zones: { a: 0, b: 3 }, nodes: { 'b-1': 3 }, pending: 0, ready: 3 });

    await lab.api.patch('/apis/policy/v1/namespaces/default/poddisruptionbudgets/api', { spec: { maxUnavailable: 0 } });
    await expect(lab.drain('b-1')).rejects.toThrow(/drain of b-1 is blocked.*disruption budget/s);
  });

  test.each(['deployments', 'statefulsets'])('a rollout of %s is stuck while new pods are unready', async (kind) => {
    await lab.addZones({ a: 2 });
    await deploy(kind, 2);
    expect(await lab.rollout('api')).toBe('finished');
    const old = (await lab.pods()).map((pod) => pod.raw.metadata.uid);

    lab.kubelet.holdUnready((pod) => !old.includes(pod.raw.metadata.uid));
    await lab.restart('api');
    expect(await lab.rollout('api')).toBe('stuck');

    lab.kubelet.holdUnready(() => false);
    expect(await lab.rollout('api')).toBe('finished');
    expect((await lab.pods()).filter((pod) => old.includes(pod.raw.metadata.uid))).toEqual([]);
  });

  test('a watcher sees the states within a rollout, and what it throws reaches the test', async () => {
    await lab.addZones({ a: 1 });
    await deploy('deployments', 1);
    await lab.rollout('api');
    lab.watchPods((pods) => {
      if (pods.length > 1) throw new Error('saw the surge');
    });
    await lab.restart('api');
    await expect(lab.rollout('api').then(() => lab.reset())).rejects.toThrow('saw the surge');
  });

  test('pods get distinct addresses in EndpointSlices, and a reset removes everything', async () => {
    await lab.addZones({ a: 1 });
    await lab.addNamespace('shop');
    await deploy('deployments', 3, 'shop');
    await create('/api/v1', 'services', { selector: labels, ports: [{ port: 80 }] }, 'shop');
    await waitFor('three addresses', async () => {
      const slices = await lab.api.list('/apis/discovery.k8s.io/v1/namespaces/shop/endpointslices');
      return new Set(slices.flatMap((slice) => slice.endpoints ?? []).map(({ addresses }) => addresses[0])).size === 3;
    });

    await lab.reset();

    expect(await run('kubectl', ['get', 'nodes,deployments,pods,services', '-n', 'shop', '-o', 'name'])).toBe('');
    await expect(lab.api.get('/api/v1/namespaces/shop')).rejects.toMatchObject({ status: 404 });
  });

  test.each(['terraform', 'tofu'] as const)('%s applies, plans, destroys and reports errors', async (program) => {
    const tf = lab.terraform({ program });
    const build: Build = (stack) => {
      const name = new TerraformVariable(stack, 'name', { type: 'string' }).stringValue;
      new ConfigMapV1(stack, 'settings', { metadata: { name } });
    };
    await tf.apply(build, { vars: { name: 'one' } });
    expect(await tf.plan()).toMatchObject({ empty: true, changes: [] });
    expect(await tf.plan(undefined, { vars: { name: 'two' } })).toMatchObject({
      empty: false,
      changes: [{ address: 'kubernetes_config_map_v1.settings', actions: ['delete', 'create'] }],
    });
    expect(await tf.destroy()).toContain('1 destroyed');
    await expect(tf.apply(build, { vars: { name: 'Not A Name' } })).rejects.toThrow('RFC 1123');
  });
});
