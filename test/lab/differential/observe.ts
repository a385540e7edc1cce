import { Lab } from '../harness/lab';
import type { Case } from './cases';

const RESOURCES = ['deployments', 'statefulsets', 'replicasets', 'controllerrevisions', 'pods', 'nodes'];

/** How one scenario really ended for one workload. */
export interface Observation {
  workload: string;
  scenario: 'deploy' | 'rollout';
  pending: number;
  stuck: boolean;
  /** Every pod with its node or the scheduler's refusal, to explain a disagreement. */
  pods: string[];
}

export interface ObservedCase extends Case {
  /** As the API server returned them. */
  nodeObjects: object[];
  observations: Observation[];
}

/** A Pending verdict is mostly an idle wait, so several control planes share the cases. */
export async function observeAll(cases: Case[], planes: number): Promise<ObservedCase[]> {
  const queue = [...cases];
  const observed: ObservedCase[] = [];
  const work = async () => {
    const lab = new Lab();
    try {
      await lab.start();
      for (let next = queue.shift(); next; next = queue.shift()) observed.push(await observe(lab, next));
    } finally {
      // After an error, the others stop too.
      queue.length = 0;
      await lab.stop();
    }
  };
  const results = await Promise.allSettled(Array.from({ length: Math.min(planes, cases.length) }, work));
  for (const result of results) if (result.status === 'rejected') throw result.reason;
  return observed.sort((left, right) => left.seed - right.seed);
}

async function observe(lab: Lab, testCase: Case): Promise<ObservedCase> {
  const { nodes, manifests } = testCase;
  const names: string[] = manifests.map(({ metadata }) => metadata.name);
  const observations: Observation[] = [];
  const record = async (workload: string, scenario: Observation['scenario'], stuck: boolean) => {
    const pods = await lab.pods();
    const pending = pods.filter(({ labels, node }) => labels.app === workload && node === undefined).length;
    const whereabouts = pods.map(({ name, node, raw }) => `${name}: ${node ?? raw.status.conditions?.[0]?.message}`);
    observations.push({ workload, scenario, pending, stuck, pods: whereabouts });
  };

  let nodeObjects: object[] = [];
  // The preview rolls each workload from the freshly deployed cluster, so each gets a deploy of its own.
  for (const [round, rolled] of names.entries()) {
    await lab.addNodes(nodes);
    nodeObjects = (await lab.api.list('/api/v1/nodes')).map((node) => ({ apiVersion: 'v1', kind: 'Node', ...node }));
    await Promise.all((round === 0 ? manifests : manifests.toReversed()).map((manifest) => create(lab, manifest)));
    await lab.placement({});
    for (const name of names) await record(name, 'deploy', false);
    await lab.restart(rolled);
    await record(rolled, 'rollout', (await lab.rollout(rolled)) === 'stuck');
    await lab.reset(RESOURCES);
  }
  return { ...testCase, nodeObjects, observations };
}

export function create(lab: Lab, manifest: any): Promise<unknown> {
  return lab.api.post(`/apis/${manifest.apiVersion}/namespaces/default/${manifest.kind.toLowerCase()}s`, manifest);
}
