"""The project's own Compose file, running under a name of its own."""

import json
import shlex
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

from . import api, images
from .shell import ROOT, Word, eventually, run

OVERRIDES = ROOT / "tests/cluster/compose/overrides.yml"


@cache
def compose_command() -> list[str]:
    return shlex.split("docker-compose" if shutil.which("docker-compose") else "docker compose")


@dataclass(frozen=True)
class Replica:
    container: str

    def docker(self, *verb: str) -> str:
        return run("docker", *verb, self.container)

    def inspect(self) -> Any:
        return json.loads(self.docker("inspect"))[0]

    def url(self, port: int) -> str:
        """Where a published port is, until the container next starts."""
        return f"http://{run('docker', 'port', self.container, str(port))}"

    def metrics_url(self) -> str:
        return f"{self.url(9464)}/metrics"

    def logs(self) -> str:
        return run("sh", "-c", 'docker logs "$1" 2>&1', "-", self.container)

    def wait_until_healthy(self) -> None:
        eventually(f"{self.container} to be healthy", self._is_healthy, every=2)

    def wait_until_serving(self, calls: int = 1) -> None:
        url = self.metrics_url()
        eventually(f"{self.container} to take calls", lambda: api.calls_served(url) >= calls, every=0.2)

    def _is_healthy(self) -> bool:
        return self.docker("inspect", "--format={{.State.Status}} {{.State.Health.Status}}") == "running healthy"


class Stack:
    def __init__(self, image: str, variables: Mapping[str, str], options: list[Word]) -> None:
        self.name = f"loremesh-test-{uuid.uuid4().hex[:8]}"
        self.network = f"{self.name}_default"
        self._options = options
        self._variables = {
            "IMAGE": image,
            "POSTGRES_IMAGE": images.stand_in("postgres"),
            "REDIS_IMAGE": images.stand_in("redis"),
            # Any free port, which also lets the gateway have replicas.
            "GATEWAY_PORT": "0",
            # The tests' players share one key.
            "LOREMESH_LIMITS__CALLS_PER_SECOND": "0",
            **variables,
        }

    def compose(self, *arguments: str) -> str:
        files = ["--file", str(ROOT / "docker-compose.yml"), "--file", str(OVERRIDES)]
        command = [*compose_command(), "--project-name", self.name, *files, *self._options]
        return run(*command, *arguments, env=self._variables)

    def up(self, *services: str) -> None:
        self.compose("up", "--detach", "--wait", "--no-build", "--pull=never", *services)

    def replicas(self, service: str) -> list[Replica]:
        labels = [f"com.docker.compose.project={self.name}", f"com.docker.compose.service={service}"]
        names = run("docker", "ps", "--all", "--format={{.Names}}", *(f"--filter=label={it}" for it in labels))
        return [Replica(name) for name in sorted(names.split())]

    def scale(self, service: str, count: int) -> list[Replica]:
        """Returns the replicas that this added, which have started but may not be ready."""
        before = self.replicas(service)
        self.compose(
            "up", "--detach", "--no-build", "--no-deps", "--no-recreate", f"--scale={service}={count}", service
        )
        return [replica for replica in self.replicas(service) if replica not in before]

    def url(self) -> str:
        return self.replicas("gateway")[0].url(7420)

    def admin_key(self) -> str:
        return self.compose("exec", "-T", "catalog", "loremesh", "keys", "first")


@contextmanager
def started(
    image: str, *services: str, variables: Mapping[str, str] | None = None, options: list[Word] | None = None
) -> Iterator[Stack]:
    """Starts the whole stack, or only `services`, and afterwards removes it with its volumes."""
    stack = Stack(image, variables or {}, options or ["--env-file", "/dev/null"])
    try:
        stack.up(*services)
        yield stack
    except BaseException:
        print(stack.compose("logs", "--tail=30"))
        raise
    finally:
        stack.compose("down", "--volumes", "--timeout=1")
