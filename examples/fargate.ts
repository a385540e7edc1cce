import { AwsProvider } from '@cdktf/provider-aws/lib/provider';
import { Release } from '@cdktf/provider-helm/lib/release';
import { NamespaceV1 } from '@cdktf/provider-kubernetes/lib/namespace-v1';
import { TerraformOutput, TerraformStack, TerraformVariable } from 'cdktf';
import { FargateAddonSpread, FargateCoreDns, FargateMultiAzProfiles, FargateSpreadDeployment } from 'cdktf-placement';
import type { Construct } from 'constructs';
import { Cluster } from './cluster';
import { connectProviders } from './eks-connection';
import { Network } from './network';

const REGION = 'ap-northeast-1';
const FIRST_ZONE = 'ap-northeast-1a';
const CONTROLLER = 'aws-load-balancer-controller';

/** A Fargate-only cluster whose add-ons and application are even over three zones. */
export class FargateStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new AwsProvider(this, 'aws', { region: REGION });
    const network = new Network(this, 'network', [FIRST_ZONE, 'ap-northeast-1c', 'ap-northeast-1d']);
    const cluster = new Cluster(this, 'cluster', 'fargate-only', network);
    connectProviders(this, cluster.endpoint);

    const tenant = { tenant: 'acme' };
    const profiles = new FargateMultiAzProfiles(this, 'fargate', {
      clusterName: cluster.endpoint.clusterName,
      zones: network.zones,
      selectors: [
        { namespace: 'kube-system' },
        { namespace: 'default' },
        { namespace: 'observability' },
        { namespace: 'argo-rollouts' },
        { namespace: 'kyverno' },
        { namespace: 'shop', labels: tenant },
      ],
    });

    const dns = new FargateCoreDns(this, 'dns', { profiles, replicas: 3 });

    const policyArn = new TerraformVariable(this, 'load_balancer_policy_arn', {
      type: 'string',
      description: "The IAM policy from the AWS Load Balancer Controller's installation guide",
    }).stringValue;
    const role = cluster.addServiceAccountRole(CONTROLLER, policyArn);
    const values = {
      clusterName: cluster.endpoint.clusterName,
      // Fargate has no instance metadata to learn these from.
      region: REGION,
      vpcId: network.vpcId,
      serviceAccount: { name: CONTROLLER, annotations: { 'eks.amazonaws.com/role-arn': role.arn } },
      resources: { requests: { cpu: '200m', memory: '256Mi' } },
      replicaCount: 1,
      podLabels: profiles.podLabels(FIRST_ZONE),
    };
    const controller = new Release(this, 'load-balancer-controller', {
      name: CONTROLLER,
      namespace: 'kube-system',
      repository: 'https://aws.github.io/eks-charts',
      chart: CONTROLLER,
      version: '3.5.0',
      values: [JSON.stringify(values)],
      dependsOn: [dns.release, ...role.attachments],
    });
    new FargateAddonSpread(this, 'load-balancer-copies', {
      profiles,
      namespace: 'kube-system',
      deployment: CONTROLLER,
      revision: controller.metadata.revision,
      disruptionBudget: { maxUnavailable: 1 },
    });

    const shop = new NamespaceV1(this, 'shop', { metadata: { name: 'shop' } });
    const resources = { requests: { cpu: '250m', memory: '256Mi' } };
    const api = new FargateSpreadDeployment(this, 'api', {
      profiles,
      namespace: 'shop',
      labels: tenant,
      replicas: 6,
      containers: [{ name: 'api', image: 'nginx:1.27', resources, port: [{ name: 'http', containerPort: 80 }] }],
      service: {},
      dependsOn: [shop, controller],
    });
    new TerraformOutput(this, 'api_pod_size', { value: api.billedSize });
  }
}
