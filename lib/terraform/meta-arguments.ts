import { type ITerraformDependable, type TerraformProvider, TerraformStack } from 'cdktf';
import { Construct } from 'constructs';
import type { KeysOf, PropCheck } from './prop-check';

/** Terraform settings that a construct hands to every resource it creates. */
export interface MetaArguments {
  /**
   * The provider configuration of every resource.
   * @default - the stack's default provider
   */
  readonly provider?: TerraformProvider;

  /**
   * What must exist before any of the resources is created.
   * @default - nothing beyond what the props refer to
   */
  readonly dependsOn?: ITerraformDependable[];
}

export const META_ARGUMENT_KEYS: KeysOf<MetaArguments> = { provider: true, dependsOn: true };

export function checkMetaArguments(check: PropCheck, props: MetaArguments, providerType: string): void {
  checkProvider(check, 'provider', props.provider, providerType);
  check.list('dependsOn', props.dependsOn).forEach((dependency, index) => {
    const prop = `dependsOn[${index}]`;
    if (!(typeof dependency === 'object' && 'fqn' in dependency)) {
      const fix = 'Pass a resource, data source or module, such as `api.deployment`.';
      check.fail(prop, (dependency as object).constructor.name, 'is not something Terraform can wait for', fix);
    }
    if (Construct.isConstruct(dependency) && TerraformStack.of(dependency) !== TerraformStack.of(check.construct)) {
      check.fail(
        prop,
        dependency.node.path,
        'is in another stack',
        'Order the stacks instead, with stack.addDependency.',
      );
    }
  });
}

export function checkProvider(
  check: PropCheck,
  prop: string,
  provider: TerraformProvider | undefined,
  type: string,
): void {
  if (provider === undefined || provider?.terraformResourceType === type) return;
  check.fail(prop, provider?.terraformResourceType, 'is the wrong kind of provider', `Pass the "${type}" provider.`);
}

/** The construct's meta-arguments for one child, which also waits for `after`. */
export function metaArguments(props: MetaArguments, ...after: ITerraformDependable[]): MetaArguments {
  const dependsOn = [...(props.dependsOn ?? []), ...after];
  return { provider: props.provider, dependsOn: dependsOn.length > 0 ? dependsOn : undefined };
}
