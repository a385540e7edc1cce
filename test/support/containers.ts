/** One container that draws no warning. */
export function containers(image = 'app:1', fields: object = {}) {
  return [{ name: 'app', image, resources: { requests: { cpu: '100m', memory: '128Mi' } }, ...fields }];
}
