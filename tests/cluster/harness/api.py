"""Loremesh's JSON API and metrics, as a client sees them."""

import http.client
import json
import re
import urllib.error
import urllib.request
from typing import Any

Json = dict[str, Any]
GAMES = "loremesh.game.v1.GameService"
# Longer than the server's own deadline, so that its answer is what a test sees.
CALL_SECONDS = 20

_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class CallError(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code


def get(url: str) -> str:
    with _direct.open(url, timeout=CALL_SECONDS) as answer:
        return str(answer.read().decode())


def call(url: str, key: str, method: str, request: Json, service: str = GAMES) -> Json:
    """One try. A lost connection is reported as `unavailable`, as gRPC clients do."""
    headers = {"content-type": "application/json"} | ({"authorization": f"Bearer {key}"} if key else {})
    post = urllib.request.Request(f"{url}/{service}/{method}", json.dumps(request).encode(), headers)
    try:
        with _direct.open(post, timeout=CALL_SECONDS) as answer:
            return dict(json.load(answer))
    except urllib.error.HTTPError as refusal:
        body = json.load(refusal)
        raise CallError(body["code"], f"{method}: {body['message']}") from None
    except (OSError, http.client.HTTPException) as error:
        raise CallError("unavailable", f"{method}: no answer: {error}") from error


def samples(metrics_url: str) -> list[tuple[str, dict[str, str], float]]:
    """Each line of a Prometheus page, as its name, labels and value."""
    lines = re.findall(r"^(\w+)(?:\{(.*)\})? (\S+)$", get(metrics_url), re.MULTILINE)
    return [(name, dict(re.findall(r'(\w+)="([^"]*)"', labels)), float(value)) for name, labels, value in lines]


def calls_served(metrics_url: str) -> float:
    """How many calls a replica has answered well, other than health checks."""
    return sum(
        value
        for name, labels, value in samples(metrics_url)
        if name == "loremesh_call_duration_seconds_count"
        and labels["code"] == "ok"
        and not re.search("health|readyz|Check$", labels["call"], re.IGNORECASE)
    )
