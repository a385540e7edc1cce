import { TerraformOutput, TerraformStack, TerraformVariable } from 'cdktf';
import { ConfluentCluster, ConfluentOperator } from 'cdktf-placement';
import type { Construct } from 'constructs';
import { connectToExistingCluster } from './eks-connection';

/** The whole platform under Operator 1.x, on an existing EKS cluster that still runs Kubernetes 1.21 or older. */
export class ConfluentLegacyStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    const region = 'eu-central-1';
    connectToExistingCluster(this, region);
    const secret = (name: string): string =>
      new TerraformVariable(this, name, { type: 'string', sensitive: true }).stringValue;
    const chart = new TerraformVariable(this, 'chart', {
      type: 'string',
      description: "The absolute path of helm/confluent-operator in Confluent's unpacked bundle",
    });
    const license = secret('license');

    const events = new ConfluentCluster(this, 'events', {
      namespace: 'confluent',
      operator: ConfluentOperator.legacy({ chart: chart.stringValue, license }),
      platformVersion: '6.1.0',
      // With zones and no storage class, the disks are encrypted EBS volumes that outlive their claims.
      cloud: { name: 'aws', region, zones: [`${region}a`, `${region}b`, `${region}c`] },
      sasl: { username: 'platform', password: secret('sasl_password') },
      kafka: {
        license,
        resources: { requests: { cpu: '2', memory: '7.5Gi' } },
        volumeSize: '200Gi',
        interBrokerProtocolVersion: '2.7',
        schemaValidation: true,
        nodeAffinity: { required: [{ key: 'eks.amazonaws.com/capacityType', values: ['ON_DEMAND'] }] },
        loadBalancer: { domain: 'events.example.com', internal: true },
      },
      schemaRegistry: {
        podAntiAffinity: { preferred: [{ component: 'schemaRegistry', topologyKey: 'topology.kubernetes.io/zone' }] },
      },
      connect: {},
      replicator: {},
      ksql: {},
      controlCenter: { license },
    });

    new TerraformOutput(this, 'bootstrap_servers', { value: events.bootstrapServers });
  }
}
