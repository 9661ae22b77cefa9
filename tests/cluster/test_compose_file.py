"""What can be told of docker-compose.yml with no Docker engine."""

import json

from harness.shell import ROOT, SERVICES, run
from harness.stack import compose_command


def services(env_file="/dev/null"):
    options = ["--file", ROOT / "docker-compose.yml", "--env-file", env_file]
    return json.loads(run(*compose_command(), *options, "config", "--format=json"))["services"]


def published(services):
    return {(name, port["host_ip"], port["published"]) for name, it in services.items() for port in it.get("ports", [])}


def test_only_the_gateway_is_open_and_only_on_the_loopback():
    assert published(services()) == {("gateway", "127.0.0.1", "7420")}


def test_the_telemetry_profile_adds_two_pages_and_points_every_service_at_the_collector():
    found = services(ROOT / "deploy/telemetry.env")
    assert published(found) - published(services()) == {
        ("jaeger", "127.0.0.1", "16686"),
        ("prometheus", "127.0.0.1", "9090"),
    }
    for service in SERVICES:
        assert found[service]["environment"]["LOREMESH_TELEMETRY__OTLP_ENDPOINT"] == "http://collector:4317"
