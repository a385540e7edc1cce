import { type Node, type NodeList, type RunningPod, type Taint, UNSCHEDULABLE_TAINT } from '../model/node';
import { isUnknown } from '../model/unknown';
import { meantKind, objectsIn, parseDocuments } from './documents';
import { displayName, readText } from './files';
import { InputError } from './input-error';
import { readPod } from './manifest/pod';
import { amounts, at, flag, labels, name, records, text } from './manifest/values';

export async function readNodeFile(path: string): Promise<NodeList> {
  const file = displayName(path);
  const documents = parseDocuments(await readText(path), file);
  return readNodeList(
    documents.map(({ value }) => value),
    file,
  );
}

/** Reads the parsed output of `kubectl get nodes -o json`, or of `kubectl get nodes,pods -A -o json`. */
export function readNodeList(value: unknown, file: string): NodeList {
  const objects = objectsIn(value, '');
  const nodes = objects.filter(({ kind }) => kind === 'Node').map((node) => readNode(node, file));
  if (nodes.length === 0) throw new InputError(file, 'holds no Node. Give the output of "kubectl get nodes -o json".');
  // Passing over one node would change every verdict, without a word.
  for (const [index, object] of objects.entries()) {
    const kind = text(object.kind) ?? '';
    const meant = meantKind(kind, ['Node', 'Pod']);
    if (meant) throw new InputError(file, `misspells the kind of object ${index + 1}. Write "${meant}".`);
    if (kind === '' && 'metadata' in object)
      throw new InputError(file, `gives object ${index + 1} no kind. Add "kind": "Node" or "Pod".`);
  }
  const names = new Set<string>();
  for (const node of nodes) {
    if (names.has(node.name)) throw new InputError(file, `lists the node ${JSON.stringify(node.name)} twice.`);
    names.add(node.name);
  }
  const pods = objects.filter(({ kind }) => kind === 'Pod').flatMap(readRunningPod);
  return { nodes, pods: pods.filter(({ nodeName }) => names.has(nodeName)) };
}

function readNode(node: unknown, file: string): Node {
  const nodeName = name(at(node, 'metadata', 'name'));
  if (nodeName === undefined) throw new InputError(file, 'has a Node with no metadata.name.');
  const allocatable: Record<string, number> = {};
  for (const [resource, amount] of Object.entries(
    amounts(at(node, 'status', 'allocatable') ?? at(node, 'status', 'capacity')),
  )) {
    if (isUnknown(amount))
      throw new InputError(
        file,
        `gives the node ${JSON.stringify(nodeName)} an amount of ${resource} that is no quantity.`,
      );
    allocatable[resource] = amount;
  }
  const unschedulable = flag(at(node, 'spec', 'unschedulable')) === true;
  const taints = records(at(node, 'spec', 'taints')).map((taint): Taint => ({
    key: text(taint.key) ?? '',
    value: text(taint.value) ?? '',
    effect: text(taint.effect) ?? '',
  }));
  if (unschedulable && !taints.some(({ key }) => key === UNSCHEDULABLE_TAINT.key)) taints.push(UNSCHEDULABLE_TAINT);
  // A node list written by hand often has labels alone, and means nodes with room.
  const roomy = Object.keys(allocatable).length === 0 && { cpu: 1000, memory: 2 ** 42, 'ephemeral-storage': 2 ** 42 };
  return {
    name: nodeName,
    labels: labels(at(node, 'metadata', 'labels')),
    taints,
    unschedulable,
    allocatable: { pods: 110, ...roomy, ...allocatable },
  };
}

function readRunningPod(pod: unknown): RunningPod[] {
  const nodeName = name(at(pod, 'spec', 'nodeName'));
  const isOver =
    ['Succeeded', 'Failed'].includes(text(at(pod, 'status', 'phase')) ?? '') ||
    at(pod, 'metadata', 'deletionTimestamp') !== undefined;
  if (nodeName === undefined || isOver) return [];
  const metadata = at(pod, 'metadata');
  const isUnready = records(at(pod, 'status', 'conditions')).some(
    ({ type, status }) => type === 'Ready' && /false/i.test(String(status)),
  );
  const ownerKind = name(records(at(metadata, 'ownerReferences'))[0]?.kind);
  return [
    {
      name: name(at(metadata, 'name')) ?? '',
      namespace: name(at(metadata, 'namespace')) ?? 'default',
      nodeName,
      ownerKind,
      ready: !isUnready,
      pod: readPod(pod),
    },
  ];
}
