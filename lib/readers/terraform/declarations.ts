import { blocks, type Fields, get, isFields, labelled, type Value } from './values';

/** One file of a module, as Terraform JSON. */
export interface ConfigurationFile {
  readonly file?: string;
  /** The HCL or JSON that `config` came from, for line numbers and comments. */
  readonly text?: string;
  readonly config: unknown;
}

/** A resource, a data source or a module call. */
export interface Declaration {
  /** `type.name`, `data.type.name` or `module.name`. */
  readonly address: string;
  /** `type`, `data.type` or `module`. */
  readonly type: string;
  readonly body: Fields;
  readonly origin: ConfigurationFile;
}

/** What the files of one module declare, not yet evaluated. */
export interface Declarations {
  readonly resources: Map<string, Declaration>;
  readonly variables: Map<string, Fields>;
  /** Values from `.tfvars` files. */
  readonly assigned: Map<string, Value>;
  readonly locals: Map<string, Value>;
  readonly kubernetesProviders: Fields[];
}

const VARIABLES_FILE = /\.tfvars(\.json)?$/;
const OVERRIDE_FILE = /(^|[/\\_])override\.(tf|tofu)(\.json)?$/;

export function declarationsOf(files: readonly ConfigurationFile[]): Declarations {
  const found: Declarations = {
    resources: new Map(),
    variables: new Map(),
    assigned: new Map(),
    locals: new Map(),
    kubernetesProviders: [],
  };
  for (const origin of inOrderOfPrecedence(files)) {
    if (!isFields(origin.config)) continue;
    if (!VARIABLES_FILE.test(origin.file ?? '')) addFile(found, origin, origin.config);
    else for (const [name, value] of Object.entries(origin.config)) found.assigned.set(name, value);
  }
  return found;
}

/** Override files come after the others, and `*.auto.tfvars` after `terraform.tfvars`, each by name. */
function inOrderOfPrecedence(files: readonly ConfigurationFile[]): ConfigurationFile[] {
  const rank = ({ file = '' }: ConfigurationFile): string => {
    if (OVERRIDE_FILE.test(file) || /\.auto\.tfvars(\.json)?$/.test(file)) return `2${file}`;
    return VARIABLES_FILE.test(file) ? `1${file}` : '0';
  };
  return files.toSorted((left, right) => Number(rank(left) > rank(right)) - Number(rank(left) < rank(right)));
}

function addFile(found: Declarations, origin: ConfigurationFile, config: Fields): void {
  const overrides = OVERRIDE_FILE.test(origin.file ?? '');
  const declare = (type: string, named: Value | undefined): void => {
    for (const [name, list] of labelled(named)) {
      for (const body of blocks(list).filter(isFields)) {
        const address = `${type}.${name}`;
        const base = overrides ? found.resources.get(address) : undefined;
        found.resources.set(
          address,
          base ? { ...base, body: { ...base.body, ...body } } : { address, type, body, origin },
        );
      }
    }
  };
  for (const [type, named] of labelled(config.resource)) declare(type, named);
  for (const [type, named] of labelled(config.data)) declare(`data.${type}`, named);
  declare('module', config.module);
  for (const [name, value] of labelled(config.locals)) found.locals.set(name, value);
  for (const [name, list] of labelled(config.variable)) {
    for (const body of blocks(list).filter(isFields))
      found.variables.set(name, { ...found.variables.get(name), ...body });
  }
  for (const providers of blocks(config.provider)) {
    for (const body of blocks(get(providers, 'kubernetes')).filter(isFields)) found.kubernetesProviders.push(body);
  }
}
