import { PersistentVolumeClaimV1 } from '@cdktf/provider-kubernetes/lib/persistent-volume-claim-v1';
import { TerraformStack } from 'cdktf';
import { PodBudgets, SpreadDeployment, SpreadGroup, SpreadStatefulSet } from 'cdktf-placement';
import type { Construct } from 'constructs';
import { connectToExistingCluster } from './eks-connection';

const app = { name: 'app', image: 'nginx:1.27', resources: { requests: { cpu: '250m', memory: '256Mi' } } };

/** Workloads that keep apart, keep together, must not be moved, or hold state, on an existing EKS cluster. */
export class NeighborsStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    connectToExistingCluster(this, 'eu-central-1');

    // Small services that would otherwise all land on the emptiest node.
    const group = new SpreadGroup(this, 'small-services');
    for (const name of ['mail', 'wiki', 'chat'])
      new SpreadDeployment(this, name, { replicas: 1, containers: [app], group });

    // Two workloads on one ReadWriteOnce volume.
    const claim = new PersistentVolumeClaimV1(this, 'uploads', {
      metadata: { name: 'uploads' },
      spec: { accessModes: ['ReadWriteOnce'], storageClassName: 'gp3', resources: { requests: { storage: '20Gi' } } },
      // The volume is made only when a pod needs it.
      waitUntilBound: false,
    });
    const onUploads = {
      replicas: 1,
      containers: [{ ...app, volumeMount: [{ name: 'uploads', mountPath: '/uploads' }] }],
      podSpec: { volume: [{ name: 'uploads', persistentVolumeClaim: { claimName: 'uploads' } }] },
      dependsOn: [claim],
    };
    const writer = new SpreadDeployment(this, 'writer', onUploads);
    new SpreadDeployment(this, 'reader', { ...onUploads, colocateWith: [{ workload: writer }] });

    // Members that need each other to become ready.
    const grid = new SpreadStatefulSet(this, 'grid', {
      containers: [
        {
          ...app,
          port: [{ name: 'http', containerPort: 80 }],
          readinessProbe: { tcpSocket: [{ port: 'http' }] },
          volumeMount: [{ name: 'data', mountPath: '/data' }],
        },
      ],
      volumeClaimTemplates: [{ name: 'data', size: '10Gi', storageClassName: 'gp3' }],
      service: {},
    });

    // Twenty minutes to start, so no autoscaler may move it. It keeps off the grid's nodes where it can.
    new SpreadDeployment(this, 'monolith', {
      containers: [{ ...app, startupProbe: { tcpSocket: [{ port: '80' }], periodSeconds: 10, failureThreshold: 120 } }],
      safeToEvict: false,
      separateFrom: [{ workload: grid, strength: 'preferred' }],
    });

    // Lets Cluster Autoscaler empty the node that this runs on.
    new PodBudgets(this, 'system', {
      budgets: { 'metrics-server': { selectorLabels: { 'app.kubernetes.io/name': 'metrics-server' } } },
    });
  }
}
