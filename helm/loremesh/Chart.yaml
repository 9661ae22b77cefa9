apiVersion: v2
name: loremesh
description: The back end for a Game Master. It keeps the rules, the story and the world.
type: application
version: 0.1.0
appVersion: 0.1.0
# Native gRPC probes, and spreading by matchLabelKeys.
kubeVersion: ">=1.27.0-0"
keywords: [game-master, grpc, role-playing]
