import { deployment, node } from './objects';

export const list = (...items: object[]) => ({ kind: 'List', items });

function spread(name: string, replicas: number, constraint: object = {}): any {
  const byZone = {
    maxSkew: 1,
    topologyKey: 'topology.kubernetes.io/zone',
    whenUnsatisfiable: 'DoNotSchedule',
    labelSelector: { matchLabels: { app: name } },
  };
  return deployment(name, { replicas, pod: { topologySpreadConstraints: [{ ...byZone, ...constraint }] } });
}

/** The usual zone spread: uneven after some rollouts, and Pending when a zone is lost. */
export const handWritten = (name: string, replicas = 3) => spread(name, replicas);

export const sound = (name: string, replicas = 3) =>
  spread(name, replicas, { matchLabelKeys: ['pod-template-hash'], nodeTaintsPolicy: 'Honor' });

/** 50 workloads, of which service-9, -19, -29, -39 and -49 have problems, and 100 nodes with names as on EKS. */
export const large = {
  workloads: list(
    ...Array.from({ length: 50 }, (_, index) =>
      (index % 10 === 9 ? handWritten : sound)(`service-${index}`, index === 9 ? 40 : 3 + (index % 5)),
    ),
  ),
  nodes: list(
    ...Array.from({ length: 100 }, (_, index) =>
      node(`ip-10-0-0-${index}.eu-west-1.compute.internal`, { zone: `eu-west-1${'abc'[index % 3]}` }),
    ),
  ),
};

/** Two profiles, of which the first has one zone and takes the pods. */
export const ON_FARGATE = `
resource "aws_eks_fargate_profile" "apps" {
  cluster_name = "main"
  fargate_profile_name = "apps"
  subnet_ids = ["subnet-a"]
  selector { namespace = "default" }
}
resource "aws_eks_fargate_profile" "other" {
  cluster_name = "main"
  fargate_profile_name = "other"
  subnet_ids = ["subnet-b"]
  selector { namespace = "other" }
}
resource "kubernetes_manifest" "api" {
  manifest = ${JSON.stringify(deployment('api', { replicas: 3, namespace: 'default' }))}
}
`;
