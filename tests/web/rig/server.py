"""The binary, serving on a free port."""

import base64
import json
import os
import subprocess
import urllib.error
import urllib.request
from pathlib import Path
from typing import Any

SERVICES = {
    "catalog": "loremesh.catalog.v1.CatalogService",
    "game": "loremesh.game.v1.GameService",
}


def environment(settings: dict[str, str]) -> dict[str, str]:
    """With none of the developer's own settings."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("LOREMESH_")}
    return kept | {"LOREMESH_LOG__LEVEL": "error"} | settings


def run(binary: Path, *arguments: str | Path) -> None:
    subprocess.run([binary, *arguments], check=True, env=environment({}), stdout=subprocess.DEVNULL)


def encoded(path: Path) -> str:
    return base64.b64encode(path.read_bytes()).decode()


class Server:
    def __init__(self, binary: Path, data: Path, **settings: str) -> None:
        self.binary, self.data, self.settings = binary, data, settings
        self.url = "http://127.0.0.1:0"
        self.start()

    def start(self) -> None:
        """After a stop, on the same port and data."""
        command = [str(self.binary), "serve", "--listen", self.url.removeprefix("http://"), "--data", str(self.data)]
        self.process = subprocess.Popen(command, env=environment(self.settings), stdout=subprocess.PIPE, text=True)
        assert self.process.stdout
        self.url = self.process.stdout.readline().split()[-1].rstrip("/")

    def stop(self) -> None:
        self.process.kill()
        self.process.communicate()

    def call(self, name: str, /, **request: Any) -> Any:
        """`name` is such as "game.GetGame"."""
        service, method = name.split(".")
        address = f"{self.url}/{SERVICES[service]}/{method}"
        post = urllib.request.Request(address, json.dumps(request).encode(), {"content-type": "application/json"})
        try:
            with urllib.request.urlopen(post, timeout=120) as response:
                return json.load(response)
        except urllib.error.HTTPError as refusal:
            raise AssertionError(f"{name}: {refusal.read().decode()}") from None

    def turn(self, game_id: str, reply: str, message: str = "") -> None:
        begun = self.call("game.BeginTurn", gameId=game_id, message=message)
        self.call("game.CommitTurn", gameId=game_id, turnToken=begun["turnToken"], reply=reply)

    def game(self, game_id: str) -> Any:
        return self.call("game.GetGame", gameId=game_id)["game"]
