import { App, type TerraformStack } from 'cdktf';
import { tmpdir } from 'node:os';
import { addExampleStacks } from '../../examples/stacks';
import { SpreadDeployment, SpreadGroup, SpreadStatefulSet } from '../../lib';
import { nodeRules } from '../../lib/checks/rules/nodes';
import { rolloutRules } from '../../lib/checks/rules/rollouts';
import { selectorRules } from '../../lib/checks/rules/selectors';
import { spreadRules } from '../../lib/checks/rules/spread';
import { runChecks } from '../../lib/checks/run';
import { readNodeList } from '../../lib/readers/node-list';
import { readConfiguration } from '../../lib/readers/terraform';
import { containers } from '../support/containers';
import { nodes } from '../support/manifests';
import { newStack, synth } from '../support/synth';

const ids = [...selectorRules, ...spreadRules, ...rolloutRules, ...nodeRules].map(({ id }) => id);

function alarms(stack: TerraformStack, cluster?: object[]): string[] {
  return runChecks(readConfiguration([{ config: synth(stack) }], 'cdktf'), cluster && readNodeList(cluster, 'nodes'))
    .filter(({ rule, severity }) => ids.includes(rule) && severity !== 'info')
    .map(({ resource, rule, message }) => `${resource} ${rule}: ${message}`);
}

test('the examples raise no alarm about placement', () => {
  const app = new App({ outdir: tmpdir() });
  addExampleStacks(app);
  expect((app.node.children as TerraformStack[]).flatMap((stack) => alarms(stack))).toEqual([]);
});

test('the constructs raise none, with or without nodes', () => {
  const stack = newStack();
  const add = (id: string, props: object = {}) =>
    new SpreadDeployment(stack, id, { containers: containers(), ...props });
  const api = add('api');
  add('exclusive', { replicas: 6, spread: { nodes: 'exclusive' } });
  add('unspread', { spread: { zones: 'off', nodes: 'off' } });
  add('min-zones', { spread: { minZones: 3 } });
  add('recreated', { rollout: { recreate: true } });
  add('together', { colocateReplicas: true });
  add('away', { replicas: 1, separateFrom: [{ workload: api }] });
  add('reader', { replicas: 1, colocateWith: [{ workload: add('writer', { replicas: 1 }) }] });
  add('alone', { replicas: 1, group: new SpreadGroup(stack, 'of-one') });
  const group = new SpreadGroup(stack, 'group', { nodes: 'exclusive' });
  for (const id of ['mail', 'wiki']) add(id, { replicas: 1, group, namespace: id });
  new SpreadStatefulSet(stack, 'grid', { containers: containers() });

  expect(alarms(stack)).toEqual([]);
  expect(alarms(stack, nodes({ a: 2, b: 2, c: 2 }))).toEqual([]);
});
