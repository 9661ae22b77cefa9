# A database by URL, and everything turned off.
fullnameOverride: small
defaults:
  replicas: 1
  autoscaling: {enabled: false}
  disruptionBudget: {enabled: false}
  spreadOver: []
  drainSeconds: 0
database:
  url: postgres://loremesh:p%40ss@db.example:5433/loremesh
redis: {enabled: false}
migration: {enabled: false}
networkPolicy: {enabled: false}
log: {level: debug, format: text}
