"""Running programs, and waiting for them."""

import os
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parents[3]
SERVICES = ("gateway", "catalog", "rules", "story", "world", "game")

T = TypeVar("T")
Word = str | Path


class CommandError(Exception):
    """A program ended with a status other than 0."""


def tool(name: str) -> Path:
    found = shutil.which(name)
    if found is None:
        raise CommandError(f"{name} is not installed; .ci/tools.sh installs it")
    return Path(found).resolve()


def environment(added: Mapping[str, str] | None) -> dict[str, str]:
    """Ours, less any settings that would change what is tested."""
    ours = {name: value for name, value in os.environ.items() if not name.startswith(("LOREMESH_", "COMPOSE_"))}
    return {**ours, **(added or {})}


def run(*command: Word, env: Mapping[str, str] | None = None, stdin: str = "", timeout: float = 600) -> str:
    """Returns what it printed, less the white space round it."""
    done = subprocess.run(
        command, env=environment(env), input=stdin, capture_output=True, text=True, timeout=timeout, check=False
    )
    if done.returncode:
        said = done.stdout[-4000:] + done.stderr[-4000:]
        raise CommandError(f"{' '.join(map(str, command))} ended with {done.returncode}:\n{said}")
    return done.stdout.strip()


@contextmanager
def running(*command: Word, log: Path, env: Mapping[str, str] | None = None) -> Iterator[subprocess.Popen[bytes]]:
    with log.open("wb") as output:
        process = subprocess.Popen(command, env=environment(env), stdout=output, stderr=output)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def eventually(what: str, look: Callable[[], T | None], seconds: float = 180, every: float = 0.5) -> T:
    """Looks until it sees something true. A failed program or connection counts as not yet."""
    deadline = time.monotonic() + seconds
    failure = None
    while time.monotonic() < deadline:
        try:
            if seen := look():
                return seen
        except (CommandError, OSError) as error:
            failure = error
        time.sleep(every)
    raise TimeoutError(f"waited {seconds} s for {what}") from failure


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])
