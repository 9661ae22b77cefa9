# All that the tests change in docker-compose.yml: each replica's metrics are published on the loopback.
services:
  gateway: &metrics
    ports: ["127.0.0.1::9464"]
  catalog: *metrics
  rules: *metrics
  story: *metrics
  world: *metrics
  game: *metrics
