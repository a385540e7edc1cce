import { AwsProvider } from '@cdktf/provider-aws/lib/provider';
import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App, TerraformStack, TerraformVariable, Testing } from 'cdktf';
import type { IConstruct } from 'constructs';
import { tmpdir } from 'node:os';

/** A stack with all three providers. Nothing is written to disk. */
export function newStack(): TerraformStack {
  const stack = new TerraformStack(new App({ outdir: tmpdir(), stackTraces: false }), 'test');
  new KubernetesProvider(stack, 'kubernetes-provider');
  new HelmProvider(stack, 'helm-provider');
  new AwsProvider(stack, 'aws-provider');
  return stack;
}

export function synth(stack: TerraformStack): any {
  return JSON.parse(Testing.synth(stack));
}

/** The stack's resources of one type, in the order of their logical ids. */
export function resources(stack: TerraformStack, type: string): any[] {
  return Object.values(synth(stack).resource?.[type] ?? {});
}

export function only(stack: TerraformStack, type: string): any {
  const found = resources(stack, type);
  expect(found).toHaveLength(1);
  return found[0];
}

export function annotations(scope: IConstruct, level: 'info' | 'warn' | 'error'): string[] {
  const entries = scope.node.findAll().flatMap((construct) => construct.node.metadata);
  return entries.filter(({ type }) => type === `@cdktf/${level}`).map(({ data }) => data);
}

export function warningIds(scope: IConstruct): string[] {
  return annotations(scope, 'warn').map((message) => /^\[([^\]]+)\]/.exec(message)![1]!);
}

export function variable(stack: TerraformStack, name: string, type = 'string'): TerraformVariable {
  return new TerraformVariable(stack, name, { type });
}
