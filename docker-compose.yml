# The six services on PostgreSQL and Redis. docs/deploying.md explains it.
#
#   docker compose up --detach --wait
#   docker compose exec catalog loremesh keys first     # prints the first admin key

x-settings: &settings
  LOREMESH_MESH__SECRET_FILE: /secrets/mesh-secret
  LOREMESH_PEERS__CATALOG: http://catalog:7421
  LOREMESH_PEERS__RULES: http://rules:7422
  LOREMESH_PEERS__STORY: http://story:7423
  LOREMESH_PEERS__WORLD: http://world:7424
  LOREMESH_PEERS__GAME: http://game:7425
  LOREMESH_TELEMETRY__METRICS_LISTEN: 0.0.0.0:9464
  # A setting with no value here takes it from your shell or your .env file.
  LOREMESH_TELEMETRY__OTLP_ENDPOINT:
  LOREMESH_LOG__LEVEL:
  LOREMESH_LOG__FORMAT:

x-database: &database
  LOREMESH_DATABASE__URL: postgres://loremesh:${POSTGRES_PASSWORD:-loremesh}@postgres/loremesh

# Its health check is the image's.
x-service: &service
  image: ${IMAGE:-loremesh:local}
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 15s
  volumes:
    - mesh-secret:/secrets
  depends_on:
    catalog: {condition: service_started}

services:
  gateway:
    <<: *service
    command: [serve, gateway]
    environment:
      <<: *settings
      LOREMESH_LISTEN: 0.0.0.0:7420
      LOREMESH_GATEWAY__ALLOWED_ORIGINS:
      LOREMESH_LIMITS__CALLS_PER_SECOND:
    ports:
      - 127.0.0.1:${GATEWAY_PORT:-7420}:7420
    depends_on:
      welcome: {condition: service_completed_successfully}
      rules: {condition: service_started}
      story: {condition: service_started}
      world: {condition: service_started}
      game: {condition: service_started}

  catalog:
    <<: *service
    # The one build of the image that all six run.
    build:
      context: .
      args: [BUILD_IMAGE, RUNTIME_IMAGE, PROFILE, BINARY]
    command: [serve, catalog]
    environment:
      <<: [*settings, *database]
      LOREMESH_LISTEN: 0.0.0.0:7421
      LOREMESH_KEYS__ADMIN_FILE: /data/admin-key
      LOREMESH_FETCH__TRUSTED_HOSTS:
    volumes:
      - mesh-secret:/secrets
      - admin-key:/data
    depends_on:
      postgres: {condition: service_healthy}

  rules:
    <<: *service
    command: [serve, rules]
    environment:
      <<: *settings
      LOREMESH_LISTEN: 0.0.0.0:7422
      LOREMESH_REDIS__URL: redis://redis
    depends_on:
      catalog: {condition: service_started}
      redis: {condition: service_started}

  story:
    <<: *service
    command: [serve, story]
    environment:
      <<: *settings
      LOREMESH_LISTEN: 0.0.0.0:7423

  world:
    <<: *service
    command: [serve, world]
    environment:
      <<: *settings
      LOREMESH_LISTEN: 0.0.0.0:7424

  game:
    <<: *service
    command: [serve, game]
    environment:
      <<: [*settings, *database]
      LOREMESH_LISTEN: 0.0.0.0:7425
      # Time for the narrator to finish a reply.
      LOREMESH_SHUTDOWN__DEADLINE_MS: "120000"
      LOREMESH_NARRATOR__URL:
      LOREMESH_NARRATOR__MODEL:
      LOREMESH_NARRATOR__KEY:
    stop_grace_period: 125s
    # For a model served on this machine.
    extra_hosts: ["host.docker.internal:host-gateway"]

  postgres:
    image: ${POSTGRES_IMAGE:-postgres:17-bookworm}
    restart: unless-stopped
    environment:
      POSTGRES_USER: loremesh
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-loremesh}
    command: [postgres, -c, max_connections=200]
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that first sets the database up answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=loremesh]
      interval: 5s
      timeout: 5s
      start_period: 120s

  redis:
    image: ${REDIS_IMAGE:-redis:7-bookworm}
    restart: unless-stopped
    # Only a cache, so nothing is saved.
    command: [redis-server, --save, "", --maxmemory, 128mb, --maxmemory-policy, allkeys-lru]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 10s
      timeout: 5s
      start_period: 30s

  # Says how to get in, and ends. It borrows an image that has `echo`.
  welcome:
    image: ${REDIS_IMAGE:-redis:7-bookworm}
    network_mode: none
    entrypoint: [echo]
    command:
      - "Loremesh is starting at http://127.0.0.1:${GATEWAY_PORT:-7420}. To read the first admin key, run:"
      - docker compose exec catalog loremesh keys first
    depends_on:
      catalog: {condition: service_healthy}

  # docker compose --env-file deploy/telemetry.env up

  collector:
    profiles: [telemetry]
    image: ${COLLECTOR_IMAGE:-otel/opentelemetry-collector:0.111.0}
    restart: unless-stopped
    volumes:
      - ./deploy/collector.yml:/etc/otelcol/config.yaml:ro

  jaeger:
    profiles: [telemetry]
    image: ${JAEGER_IMAGE:-jaegertracing/all-in-one:1.62.0}
    restart: unless-stopped
    environment:
      COLLECTOR_OTLP_GRPC_HOST_PORT: 0.0.0.0:4317
      MEMORY_MAX_TRACES: "20000"
    ports:
      - 127.0.0.1:${JAEGER_PORT:-16686}:16686

  prometheus:
    profiles: [telemetry]
    image: ${PROMETHEUS_IMAGE:-prom/prometheus:v2.55.1}
    restart: unless-stopped
    volumes:
      - ./deploy/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./helm/loremesh/files/alerts.yml:/etc/prometheus/alerts.yml:ro
    ports:
      - 127.0.0.1:${PROMETHEUS_PORT:-9090}:9090

volumes:
  database:
  mesh-secret:
  admin-key:
