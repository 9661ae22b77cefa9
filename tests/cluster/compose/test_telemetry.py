"""The telemetry profile, with a real Prometheus. Jaeger has no stand-in, and is not started."""

import json
import re

import pytest
from harness import api, images
from harness.play import Client, Game
from harness.shell import ROOT, SERVICES, eventually
from harness.stack import started


@pytest.fixture(scope="module")
def stack(image):
    variables = {
        "COLLECTOR_IMAGE": images.stand_in("collector"),
        "PROMETHEUS_IMAGE": images.prometheus(),
        "PROMETHEUS_PORT": "0",
    }
    options = ["--env-file", ROOT / "deploy/telemetry.env"]
    with started(image, "gateway", "collector", "prometheus", variables=variables, options=options) as stack:
        yield stack


def ask_prometheus(stack, path):
    return json.loads(api.get(f"{stack.replicas('prometheus')[0].url(9090)}/api/v1/{path}"))["data"]


def test_every_service_sends_spans_to_the_collector(stack):
    Game(Client([stack.url()], stack.admin_key())).play_turn()
    [collector] = stack.replicas("collector")
    eventually("spans", lambda: set(re.findall(r"spans from (\w+)", collector.logs())) == set(SERVICES))


def test_prometheus_scrapes_every_replica(stack):
    stack.scale("game", 2)

    def scraped():
        targets = ask_prometheus(stack, "targets")["activeTargets"]
        return sorted(target["labels"]["component"] for target in targets if target["health"] == "up")

    eventually("every replica to be scraped", lambda: scraped() == sorted([*SERVICES, "game"]))


def test_losing_a_service_raises_its_alert(stack):
    def raised():
        alerts = ask_prometheus(stack, "alerts")["alerts"]
        return {(alert["labels"]["alertname"], alert["labels"].get("peer")) for alert in alerts}

    alert = ("LoremeshServiceUnreachable", "story")
    eventually("all to be well", lambda: alert not in raised())
    stack.replicas("story")[0].docker("kill")
    eventually("the alert", lambda: alert in raised())
