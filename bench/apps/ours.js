const placement = require('cdktf-placement');
const { containers, names, newStack, withChecks } = require('./common');

const stack = newStack();
if (withChecks) new placement.PlacementChecks(stack, 'checks');
for (const name of names) new placement.SpreadDeployment(stack, name, { containers: containers(), service: {} });
stack.node.root.synth();
