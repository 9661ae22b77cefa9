# All that the tests change in docker-compose.yml.
services:
  gateway: &observed
    # Each replica's metrics.
    ports: ["127.0.0.1::9464"]
    # The name of a service that is down is not looked for outside the stack.
    dns: [127.0.0.1]
  catalog: *observed
  rules: *observed
  story: *observed
  world: *observed
  game: *observed
  prometheus:
    dns: [127.0.0.1]
