import { DataAwsEksCluster } from '@cdktf/provider-aws/lib/data-aws-eks-cluster';
import { AwsProvider } from '@cdktf/provider-aws/lib/provider';
import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { Fn, TerraformVariable } from 'cdktf';
import type { Construct } from 'constructs';

export interface EksEndpoint {
  readonly clusterName: string;
  readonly host: string;
  /** Base64, as EKS reports it. */
  readonly certificateAuthority: string;
}

/** Points the Kubernetes and Helm providers at a cluster. The AWS CLI fetches tokens, so a long apply outlives them. */
export function connectProviders(scope: Construct, { clusterName, host, certificateAuthority }: EksEndpoint): void {
  const clusterCaCertificate = Fn.base64decode(certificateAuthority);
  const exec = {
    apiVersion: 'client.authentication.k8s.io/v1beta1',
    command: 'aws',
    args: ['eks', 'get-token', '--cluster-name', clusterName],
  };
  new KubernetesProvider(scope, 'kubernetes', { host, clusterCaCertificate, exec: [exec] });
  new HelmProvider(scope, 'helm', { kubernetes: { host, clusterCaCertificate, exec } });
}

/** Connects a stack to the existing EKS cluster that the `cluster_name` variable names. */
export function connectToExistingCluster(scope: Construct, region: string): void {
  new AwsProvider(scope, 'aws', { region });
  const clusterName = new TerraformVariable(scope, 'cluster_name', { type: 'string' }).stringValue;
  const cluster = new DataAwsEksCluster(scope, 'cluster', { name: clusterName });
  connectProviders(scope, {
    clusterName,
    host: cluster.endpoint,
    certificateAuthority: cluster.certificateAuthority.get(0).data,
  });
}
