import type { Inventory } from '../model/inventory';
import { isRecord } from '../model/record';
import { objectsIn, parseDocuments } from './documents';
import { InputError } from './input-error';
import { readManifests } from './manifests';
import { type ModuleFile, readPlan } from './terraform';

/** What a file turned out to be. */
export type Content =
  | { readonly form: 'module'; readonly part: ModuleFile }
  | { readonly form: 'objects'; readonly clusters: Inventory[] }
  | { readonly form: 'cdktf-manifest'; readonly stacks: Record<string, unknown> }
  | { readonly form: 'other' };

const HCL_BLOCK =
  /^[ \t]*(?:(?:resource|data|module|variable|output|provider)[ \t]+["\w][^:\n{]*|(?:locals|terraform)[ \t]*)\{/m;
const CONFIGURATION_KEYS = ['resource', 'data', 'module', 'variable', 'locals', 'terraform', 'provider', 'output'];

/** Tells the inputs apart by their content. A name only decides for HCL that has no block to go by. */
export function readContent(text: string, file: string): Content {
  if (isHcl(text, file)) return { form: 'module', part: { file, text } };

  const documents = parseDocuments(text, file);
  const value = documents.length === 1 ? documents[0]?.value : undefined;
  if (isRecord(value) && value.kind === undefined) {
    if ('format_version' in value) return { form: 'objects', clusters: readPlan(value, file) };
    if ('lineage' in value)
      throw new InputError(file, 'is a raw state file. Check the output of "terraform show -json" instead.');
    if ('version' in value && isRecord(value.stacks)) return { form: 'cdktf-manifest', stacks: value.stacks };
    if (CONFIGURATION_KEYS.some((key) => typeof value[key] === 'object') || file.endsWith('.tfvars.json')) {
      return { form: 'module', part: { file, text, config: value } };
    }
  }
  const isKubernetes =
    documents.length === 0 ||
    documents.some(
      (document) => objectsIn(document.value).length > 0 || (isRecord(document.value) && 'items' in document.value),
    );
  return isKubernetes ? { form: 'objects', clusters: [readManifests(documents, file)] } : { form: 'other' };
}

function isHcl(text: string, file: string): boolean {
  if (/^\s*[{[]/.test(text)) return false;
  // A ConfigMap may hold HCL and a heredoc may hold YAML, so whichever comes first decides.
  const [block, key] = [text.search(HCL_BLOCK), text.search(/^(- )?["']?\w+["']?:(\s|$)/m)];
  const isNamedSo = /\.(tf|tofu|tfvars)$/.test(file);
  if (block >= 0) return key < 0 || block < key || isNamedSo;
  return isNamedSo && !/^kind:/m.test(text);
}
