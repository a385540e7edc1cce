# The path of the construct, for messages.
construct: ''
# The Deployment to copy, in the release's namespace.
deployment: ''
# Never read: a new value makes Helm render the chart, and so read the Deployment, again.
revision: ''
# The zone that the Deployment is pinned to.
originalZone: ''
# Every zone, the original's included, as name: { podLabels, inService }.
zones: {}
# The keys of the two labels in podLabels.
zoneLabel: ''
profileLabel: ''
# The pods in all zones together. Without it, the original's replicas times the number of zones.
replicas: null
# One budget over the original and the copies, with maxUnavailable or minAvailable.
disruptionBudget:
  enabled: false
# Skips the checks for a Deployment that is meant to run alone.
assumeSafeToCopy: false
