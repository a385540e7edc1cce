# Whole Kubernetes objects, under any key.
objects: {}
# Secrets by name, each as base64 of {"type": ..., "stringData": {...}}. One flat string is what the Terraform
# provider can hide from plans.
secrets: {}
