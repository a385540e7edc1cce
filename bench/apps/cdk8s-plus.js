const { App, Chart, Size } = require('cdk8s');
const { Cpu, Deployment, k8s } = require('cdk8s-plus-34');
const { names, outdir } = require('./common');

const app = new App({ outdir });
const chart = new Chart(app, 'bench');
for (const name of names) {
  const resources = { cpu: { request: Cpu.millis(250) }, memory: { request: Size.mebibytes(256) } };
  const deployment = new Deployment(chart, name, {
    replicas: 3,
    spread: true,
    containers: [{ image: 'app:1', portNumber: 8080, resources }],
  });
  deployment.exposeViaService();
  const spec = { maxUnavailable: k8s.IntOrString.fromNumber(1), selector: { matchLabels: deployment.matchLabels } };
  new k8s.KubePodDisruptionBudget(chart, `${name}-budget`, { spec });
}
app.synth();
