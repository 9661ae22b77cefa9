"""What the chart gives its pods starts the real binary. Needs TEST_POSTGRES_URL and TEST_REDIS_URL."""

import os
import uuid
from contextlib import ExitStack
from functools import partial

import grpc
import pytest
import yaml
from harness import api
from harness.kubernetes import CHART
from harness.pods import Node, component
from harness.shell import SERVICES, CommandError, eventually, run, running

SERVING = b"\x08\x01"


@pytest.fixture
def database():
    server, name = os.environ["TEST_POSTGRES_URL"], f"chart_{uuid.uuid4().hex}"
    run("psql", server, "--command", f"CREATE DATABASE {name}")
    yield f"{server.rpartition('/')[0]}/{name}"
    run("psql", server, "--command", f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def users_secrets(tmp_path):
    """Those that production.yaml refers to."""
    new = ["openssl", "req", "-x509", "-newkey=ec", "-pkeyopt=ec_paramgen_curve:P-256", "-nodes"]
    ca, ca_key, certificate, key = (tmp_path / name for name in ("ca.crt", "ca.key", "tls.crt", "tls.key"))
    run(*new, "-subj=/CN=authority", "-keyout", ca_key, "-out", ca)
    leaf = ["-subj=/CN=mesh", "-addext=subjectAltName=DNS:localhost", "-addext=basicConstraints=CA:FALSE"]
    run(*new, *leaf, "-CA", ca, "-CAkey", ca_key, "-keyout", key, "-out", certificate)
    return {
        "mesh-tls": {path.name: path.read_text() for path in (ca, certificate, key)},
        "mine": {
            "database": "postgres://db.example/loremesh",
            "redis": "redis://redis.example",
            **{name: uuid.uuid4().hex for name in ("admin-key", "mesh-secret", "narrator")},
        },
    }


def passes(node, pod, probe):
    """Asks as the kubelet does: in plain text, with no credentials."""
    service = (probe["grpc"].get("service") or "").encode()
    with grpc.insecure_channel(node.address(pod, probe["grpc"]["port"]), [("grpc.enable_http_proxy", 0)]) as channel:
        try:
            check = channel.unary_unary("/grpc.health.v1.Health/Check")
            return check(bytes([10, len(service)]) + service, timeout=10) == SERVING
        except grpc.RpcError:
            return False


def start(node, pod, binary, processes):
    arguments, variables = node.command(pod)
    log = node.folder / f"{component(pod)}.log"
    process = processes.enter_context(running(binary, *arguments, env=variables, log=log))

    def has_started():
        assert process.poll() is None, log.read_text()
        return passes(node, pod, pod["spec"]["containers"][0]["startupProbe"])

    eventually(f"{component(pod)} to start", has_started)


def test_the_pods_become_ready_and_pass_the_helm_test(binary, namespace, values, database, users_secrets, tmp_path):
    namespace.helm("install", "tale", CHART, "--values", values)
    templates = [it["spec"]["template"] for it in namespace.get("deploy,sts,job")]
    pods = {component(pod): pod for pod in templates}
    hooks = {hook["kind"]: hook for hook in yaml.safe_load_all(namespace.helm("get", "hooks", "tale"))}
    files = {**users_secrets, **namespace.secrets(), hooks["ConfigMap"]["metadata"]["name"]: hooks["ConfigMap"]["data"]}
    stores = {"postgres": database, "redis": os.environ["TEST_REDIS_URL"]}
    node = Node(tmp_path, namespace.name, namespace.get("services"), templates, files, stores)

    def finish(pod):
        arguments, variables = node.command(pod)
        return run(binary, *arguments, env=variables, timeout=120)

    if "migrate" in pods:
        for service in ("catalog", "game"):
            with pytest.raises(CommandError, match="loremesh migrate"):
                finish(pods[service])
        finish(pods["migrate"])
        assert run("psql", database, "-tAc", "SELECT count(*) FROM pg_stat_user_tables") != "0"
    with ExitStack() as processes:
        for service in SERVICES:
            start(node, pods[service], binary, processes)
        for pod in (pods[service] for service in SERVICES):
            [container] = pod["spec"]["containers"]
            eventually(f"{component(pod)} to be ready", partial(passes, node, pod, container["readinessProbe"]))
            assert passes(node, pod, container["livenessProbe"])

        assert "1 passed" in finish(hooks["Pod"])
        for service in SERVICES:
            page = f"http://{node.address(pods[service], 9464)}/metrics"
            eventually(f"{service} to count its calls", partial(api.calls_served, page), seconds=30)
