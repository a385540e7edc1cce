import { AwsProvider } from '@cdktf/provider-aws/lib/provider';
import type { TerraformStack } from 'cdktf';
import type { Pod } from './pods';
import { withFreePorts } from './ports';
import type { Process } from './processes';
import { start } from './programs';

const REGION = 'ap-northeast-1';
const ZONES = ['a', 'c', 'd'].map((letter) => REGION + letter);

/** Gives the test file a moto server, which stands in for AWS, and each test an empty account. */
export function useMoto(): Moto {
  const moto = new Moto();
  beforeAll(() => moto.start());
  afterEach(() => moto.reset());
  afterAll(() => moto.stop());
  return moto;
}

export class Moto {
  private server?: Process;
  private url = '';

  provider(stack: TerraformStack): AwsProvider {
    const endpoints = [{ ec2: this.url, eks: this.url, iam: this.url, sts: this.url }];
    const keys = { accessKey: 'lab', secretKey: 'lab' };
    return new AwsProvider(stack, 'lab-aws', { region: REGION, ...keys, skipMetadataApiCheck: 'true', endpoints });
  }

  /** A VPC, a subnet in each of three zones and an EKS cluster, as the profiles' props take them. */
  async cluster(clusterName = 'lab') {
    const [vpc] = await this.ec2('CreateVpc', { CidrBlock: '10.0.0.0/16' }, 'vpcId');
    const zones = [];
    for (const [index, name] of ZONES.entries()) {
      const subnet = { VpcId: vpc!, CidrBlock: `10.0.${index}.0/24`, AvailabilityZone: name };
      zones.push({ name, subnetIds: await this.ec2('CreateSubnet', subnet, 'subnetId') });
    }
    const resourcesVpcConfig = { subnetIds: zones.flatMap(({ subnetIds }) => subnetIds) };
    await this.eks('/clusters', {
      name: clusterName,
      roleArn: 'arn:aws:iam::123456789012:role/lab',
      resourcesVpcConfig,
    });
    return { clusterName, zones };
  }

  /** The cluster's profiles as the EKS API describes them, by name. */
  async fargateProfiles(clusterName: string): Promise<any[]> {
    const path = `/clusters/${clusterName}/fargate-profiles`;
    const names: string[] = (await this.eks(path)).fargateProfileNames.sort();
    return Promise.all(names.map(async (name) => (await this.eks(`${path}/${name}`)).fargateProfile));
  }

  /**
   * Pods per zone by AWS's documented rule: `any` for a profile with subnets in several zones, `none` for no profile.
   * The rule is written out here, apart from the library's, so that the library does not mark its own work.
   */
  async fargateZones(clusterName: string, pods: Pod[]): Promise<Record<string, number>> {
    const profiles = await this.fargateProfiles(clusterName);
    const glob = (pattern: string, text: string) =>
      new RegExp(`^${pattern.replaceAll('.', '\\.').replaceAll('*', '.*').replaceAll('?', '.')}$`).test(text);
    const counts: Record<string, number> = {};
    for (const { namespace, labels } of pods) {
      const hasLabel = ([key, value]: [string, any]) =>
        Object.entries(labels).some(([k, v]) => glob(key, k) && glob(value, v));
      const takes = (selector: any) =>
        glob(selector.namespace, namespace) && Object.entries(selector.labels ?? {}).every(hasLabel);
      const named = labels['eks.amazonaws.com/fargate-profile'];
      const profile = profiles.find((p) => p.selectors.some(takes) && (!named || named === p.fargateProfileName));
      const zones = profile ? await this.zonesOf(profile.subnets) : ['none'];
      const zone = zones.length === 1 ? zones[0]! : 'any';
      counts[zone] = (counts[zone] ?? 0) + 1;
    }
    return counts;
  }

  async start(): Promise<void> {
    await withFreePorts(1, async ([port]) => {
      this.url = `http://127.0.0.1:${port}`;
      const env = { MOTO_IAM_LOAD_MANAGED_POLICIES: 'true' };
      this.server = start('moto_server', ['-H', '127.0.0.1', '-p', String(port)], { env });
      await this.server.ready(() => this.reset());
    });
  }

  async reset(): Promise<void> {
    await this.request('moto', '/moto-api/reset', '');
  }

  async stop(): Promise<void> {
    await this.server?.stop();
  }

  private async zonesOf(subnets: string[]): Promise<string[]> {
    const ids = Object.fromEntries(subnets.map((id, index) => [`SubnetId.${index + 1}`, id]));
    return [...new Set(await this.ec2('DescribeSubnets', ids, 'availabilityZone'))];
  }

  /** The text of each `element` in the answer. */
  private async ec2(Action: string, parameters: Record<string, string>, element: string): Promise<string[]> {
    const xml = await this.request('ec2', '/', new URLSearchParams({ Action, Version: '2016-11-15', ...parameters }));
    return [...xml.matchAll(new RegExp(`<${element}>([^<]+)<`, 'g'))].map((match) => match[1]!);
  }

  private async eks(path: string, body?: object): Promise<any> {
    return JSON.parse(await this.request('eks', path, body && JSON.stringify(body)));
  }

  private async request(service: string, path: string, body?: string | URLSearchParams): Promise<string> {
    // moto reads the service and the region from the credential scope, and checks no signature.
    const authorization = `AWS4-HMAC-SHA256 Credential=lab/20260101/${REGION}/${service}/aws4_request, Signature=0`;
    const headers = { authorization, ...(typeof body === 'string' && { 'content-type': 'application/json' }) };
    const response = await fetch(this.url + path, { method: body === undefined ? 'GET' : 'POST', headers, body });
    const text = await response.text();
    if (!response.ok) throw new Error(`moto answered ${response.status} to ${service} ${path}: ${text}`);
    return text;
  }
}
