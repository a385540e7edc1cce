import { NamespaceV1 } from '@cdktf/provider-kubernetes/lib/namespace-v1';
import { SecretV1 } from '@cdktf/provider-kubernetes/lib/secret-v1';
import { TerraformStack, TerraformVariable } from 'cdktf';
import { PlacementChecks, SpreadDeployment } from 'cdktf-placement';
import type { Construct } from 'constructs';
import { connectProviders } from '../eks-connection';
import type { ClusterStack } from './cluster-stack';
import type { PlatformStack } from './platform-stack';

/** Third: what changes every day. */
export class ApplicationStack extends TerraformStack {
  constructor(scope: Construct, id: string, cluster: ClusterStack, platform: PlatformStack) {
    super(scope, id);
    // Kafka's address is plain text, so no reference would order the two stacks.
    this.addDependency(platform);
    connectProviders(this, cluster.endpoint);
    new PlacementChecks(this, 'checks', { failOn: 'warning' });

    const namespace = new NamespaceV1(this, 'shop', { metadata: { name: 'shop' } }).metadata.name;
    const password = new TerraformVariable(this, 'shop_password', { type: 'string', sensitive: true }).stringValue;
    const login = new SecretV1(this, 'kafka-login', {
      metadata: { name: 'kafka-login', namespace },
      data: { KAFKA_USERNAME: 'shop', KAFKA_PASSWORD: password },
    });

    new SpreadDeployment(this, 'orders', {
      namespace,
      replicas: 6,
      containers: [
        {
          name: 'orders',
          image: 'nginx:1.27',
          port: [{ name: 'http', containerPort: 80 }],
          env: [{ name: 'KAFKA_BOOTSTRAP_SERVERS', value: platform.events.bootstrapServers }],
          envFrom: [{ secretRef: { name: login.metadata.name } }],
          readinessProbe: { httpGet: { path: '/', port: 'http' } },
          resources: { requests: { cpu: '250m', memory: '256Mi' } },
        },
      ],
      service: {},
    });
  }
}
