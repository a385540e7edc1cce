apiVersion: v2
name: deployment-copies
description: Copies a live Deployment into the other zones of an EKS Fargate cluster. Installed by cdktf-placement.
version: 1.0.0
