import type { Inventory } from '../../model/inventory';
import type { Remark, Source, Suppression } from '../../model/source';
import { suppressionsInComments } from '../suppressions';
import { type ConfigurationFile, type Declaration, type Declarations, declarationsOf } from './declarations';
import { Dependencies } from './dependencies';
import { Inventories, isRead } from './inventories';
import { flag } from './kubernetes';
import { outlineOfHcl, outlineOfJson, type Place } from './outline';
import type { Resource } from './resource';
import { type Instance, Scope } from './scope';
import { blocks, dig, type Fields, get, isFields, labelsOf, textOf, type Value } from './values';

const META_ARGUMENTS = new Set([
  'count',
  'for_each',
  'provider',
  'lifecycle',
  'depends_on',
  'provisioner',
  'connection',
]);
const USE_A_PLAN = 'Check a plan instead: `terraform plan -out=tfplan && terraform show -json tfplan > plan.json`.';

/** Reads the files of one module, as Terraform JSON. */
export function readConfiguration(files: readonly ConfigurationFile[], spelling: 'terraform' | 'cdktf'): Inventory[] {
  const declared = declarationsOf(files);
  const scope = new Scope(declared);
  const inventories = new Inventories(scope.evaluator.unknowns);
  const outlines = new Map(files.map((file) => [file, placesIn(file.text)]));
  const order = new Dependencies(declared);
  const remarks: Remark[] = [];
  let wasExhausted = false;

  for (const declaration of declared.resources.values()) {
    const { type, body, origin } = declaration;
    if (type !== 'module' && !isRead(type)) continue;
    const place = outlines.get(origin)?.get(declaration.address);
    const instances = scope.instancesOf(declaration);
    const sourceOf = (instance: Instance): Source => describe(declaration, instance, spelling, place);
    const [first] = instances;
    if (!first) continue;

    if (type === 'module') {
      const source = { ...sourceOf(first), address: declaration.address };
      remarks.push({
        kind: 'not-read',
        source,
        message: 'The resources in this module were not checked.',
        fix: USE_A_PLAN,
      });
      if (makesNodes(body)) inventories.add({ ...metaOf(body, scope), type, source, values: {} });
      continue;
    }
    const settings = Object.fromEntries(Object.entries(body).filter(([key]) => !META_ARGUMENTS.has(key)));
    const meta = { ...metaOf(body, scope), dependencies: (): string[] | undefined => order.of(declaration.address) };
    for (const instance of instances) {
      const values = scope.value(settings, instance.bindings);
      inventories.add({ ...meta, type, source: sourceOf(instance), values: isFields(values) ? values : {} });
      if (scope.evaluator.exhausted) break;
    }
    if (scope.evaluator.exhausted && !wasExhausted) {
      wasExhausted = true;
      const message =
        'The expressions take too much work. From this resource on, they count as unknown, and instances are left out.';
      remarks.push({ kind: 'not-read', source: sourceOf(first), message, fix: USE_A_PLAN });
    }
  }
  return inventories.finish(aliasesOfClusters(declared, scope), remarks);
}

function placesIn(text: string | undefined): Map<string, Place> | undefined {
  if (text === undefined) return undefined;
  return /^\s*\{/.test(text) ? outlineOfJson(text) : outlineOfHcl(text).places;
}

function describe(
  { type, body, origin }: Declaration,
  { address, conditional }: Instance,
  spelling: Source['spelling'],
  place: Place | undefined,
): Source {
  const note = get(body, '//');
  const comments = typeof note === 'string' ? [`# ${note}`] : (place?.comments ?? []);
  const ignored = Object.entries(labelsOf(dig(note, 'cdktf-placement', 'ignore')));
  return {
    address,
    spelling,
    file: origin.file,
    line: place?.line,
    resourceType: type === 'module' ? undefined : type,
    constructPath: textOf(dig(note, 'metadata', 'path')),
    conditional,
    suppressions: [
      ...suppressionsInComments(comments),
      ...ignored.map(([rule, reason]): Suppression => ({ rule, reason: reason.trim() })),
    ],
  };
}

/** A reference that Terraform does not evaluate. JSON gives it bare, and hcl2json as an interpolation. */
function traversal(value: Value | undefined): string {
  return textOf(value)?.replace(/^\$\{|\}$/g, '') ?? '';
}

function metaOf(body: Fields, scope: Scope): Pick<Resource, 'alias' | 'ignoredChanges' | 'createBeforeDestroy'> {
  return {
    alias: traversal(body.provider).split('.')[1] ?? '',
    ignoredChanges: blocks(dig(body, 'lifecycle', 'ignore_changes')).map((path) =>
      traversal(path)
        .replace(/\["(\w+)"\]/g, '.$1')
        .replace(/\[\d+\]|\.\d+/g, ''),
    ),
    createBeforeDestroy: flag(scope.value(dig(body, 'lifecycle', 'create_before_destroy')), false),
  };
}

/** Goes by the names that the common EKS modules use. */
function makesNodes(call: Fields): boolean {
  return (
    /node[-_]group|karpenter/.test(textOf(call.source) ?? '') ||
    Object.keys(call).some((key) => /(node|worker)_groups$|compute_config$/.test(key))
  );
}

function aliasesOfClusters({ kubernetesProviders }: Declarations, scope: Scope): Map<string, string> {
  const aliases = new Map<string, string>();
  for (const provider of kubernetesProviders) {
    const cluster = /(data\.)?aws_eks_cluster\.[\w-]+(\[[^\]]{1,100}\])?/.exec(textOf(provider.host) ?? '')?.[0];
    const name = cluster && textOf(scope.value(`\${${cluster}.name}`));
    if (name) aliases.set(name, textOf(provider.alias) ?? '');
  }
  return aliases;
}
