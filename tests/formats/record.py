#!/usr/bin/env python3
"""Records a small game as a build stores it, for every later build to open and play on.

Usage: record.py BINARY FOLDER, with TEST_POSTGRES_URL naming a throw-away database.
"""

import base64
import gzip
import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

SAMPLES = Path(__file__).parents[2] / "services/catalog/samples"
SCHEMA = "recording"
QUIET = {"LOREMESH_LOG__LEVEL": "warn"}
# A draft and a receipt last a day, and these must outlive the recording.
NEVER_EXPIRE = "".join(f"UPDATE {table} SET expires_at = 99999999999999;" for table in ("drafts", "receipts"))

STORY = {
    "storyVersion": 1,
    "flags": [{"id": "count", "kind": "number", "initial": 0, "gm": True}],
    "events": [{"id": "dark", "when": {"on": "arrive", "place": "p9"}, "do": [{"add": "count", "amount": 100}]}],
}
LAYER = {"format": "loremesh-layer", "version": 1, "ruleset": "lantern-road", "layer": {"id": "grim", "label": "Grim"}}

Json = dict[str, Any]


class Recorder:
    """A client that keeps the calls whose answers must stay the same."""

    def __init__(self, url: str) -> None:
        self.url, self.key, self.game_id = url, "", ""
        self.kept: list[Json] = []

    def call(self, name: str, request: Json, keep: bool = False) -> Json:
        service, method = name.split("/")
        package = "game" if service == "game" else "catalog"
        headers = {"content-type": "application/json"} | ({"authorization": f"Bearer {self.key}"} if self.key else {})
        address = f"{self.url}/loremesh.{package}.v1.{service.title()}Service/{method}"
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(urllib.request.Request(address, json.dumps(request).encode(), headers)) as answer:
            response: Json = json.load(answer)
        if keep:
            self.kept.append({"call": name, "request": request, "response": response})
        return response

    def game(self, method: str, keep: bool = False, **request: Any) -> Json:
        return self.call(f"game/{method}", {"gameId": self.game_id, **request}, keep)

    def add(self, document: Json) -> str:
        content = base64.b64encode(json.dumps(document).encode()).decode()
        return str(self.call("catalog/ImportFile", {"name": "file.json", "content": content})["id"])

    def turn(self, reply: str, count: int, **begin: Any) -> Json:
        token = self.game("BeginTurn", **begin)["turnToken"]
        return self.game("CommitTurn", True, turnToken=token, reply=f'{reply} [story: flag="count" add="{count}"]')


def play_the_sample(client: Recorder) -> None:
    """Its story has quests, knowledge and cutscenes, which the other game's lacks."""
    setup = {"rulesetId": "sample/lantern-road", "worldId": "sample-world", "party": [{"name": "Ira"}], "seed": 1}
    client.game_id = client.call("game/CreateGame", setup)["game"]["id"]
    for _ in range(6):
        token = client.game("BeginTurn", message="Tell me of the lamp.")["turnToken"]
        client.game("CommitTurn", turnToken=token, reply='The road goes on. [story: flag="kindness" add="1"]')
    for method in ("GetGame", "GetParty", "ListTurns"):
        client.game(method, True)


def play(client: Recorder) -> Json:
    """Plays the game that tests/stored_formats.rs goes on with, and returns the notes for that."""
    client.key = client.call("key/CreateKey", {"role": "ROLE_ADMIN", "name": "recorder"})["secret"]
    play_the_sample(client)
    setup = {
        "name": "Recorded",
        "rulesetId": client.add(json.loads((SAMPLES / "ruleset.json").read_text())),
        "layers": ["hard_winter", client.add(LAYER)],
        "worldId": "sample-world",
        "storyId": client.add(STORY),
        "party": [{"name": "Ira", "bag": {"Honey Cake": 2, "pennies": 9}}],
        "seed": 1,
        "requestId": "create",
    }
    client.game_id = client.call("game/CreateGame", setup, keep=True)["game"]["id"]

    first = client.turn('A shepherd points. [map: reveal name="Kettle Cave"]', 1, message="Where now?")
    swipe = client.turn("Rain sets in.", 2, message="We wait.")
    client.turn('The sky clears. [skill_check: skill="Notice" dc="11"]', 4, regenerate=True)
    client.game("AddMember", member={"name": "Oda"})
    client.game("EditMember", True, edit={"buildPatchJson": '{"fields": {"level": 2}}'}, requestId="level")
    client.game("SaveWorldEdits", editsJson='{"names": {"p1": "Birkhaven"}}')
    client.game("Walk", to={"placeId": "p9"})
    client.game("EnterMap")
    client.game("Walk", to={"cell": client.game("GetMap", gmView=True)["map"]["areas"][1]["at"]})
    client.turn("Water drips.", 8, message="We go down.")
    client.game("SaveCheckpoint", name="the cave")
    checkpoint = client.game("GetGame")
    client.game("StartFight", creatures=["North Wind"])
    client.game("StepFight", True, damage={"target": "North Wind", "amount": "5"}, requestId="blow")
    client.game("Say", text="Hold the lamp!", speaker="Oda")
    draft = client.game("BeginTurn", message="I stand firm.")["turnToken"]

    earlier_calls, client.kept = client.kept, []
    for method in ("GetGame", "GetParty", "GetFight", "GetMap", "GetStory", "ListTurns", "ListCheckpoints"):
        client.game(method, True)
    client.game("GetMap", True, gmView=True)
    reads, client.kept = client.kept, []
    for name in ("game/ListGames", "catalog/ListDocuments", "key/ListKeys"):
        client.call(name, {}, keep=True)
    return {
        "key": client.key,
        "gameId": client.game_id,
        "draft": draft,
        "ofTheGame": reads,
        "ofTheServer": client.kept + earlier_calls,
        "earlier": {"first": first["game"], "swipe": swipe["game"], "checkpoint": checkpoint["game"]},
    }


@contextmanager
def serving(binary: str, **settings: str) -> Iterator[Recorder]:
    command = [binary, "serve", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=settings | QUIET) as server:
        try:
            assert server.stdout
            yield Recorder(server.stdout.readline().split()[-1])
        finally:
            server.terminate()


def save(file: Path, content: bytes) -> None:
    file.with_name(f"{file.name}.gz").write_bytes(gzip.compress(content, mtime=0))


def record_sqlite(binary: str, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as data:
        with serving(binary, LOREMESH_DATA=data) as client:
            save(folder / "sqlite.json", json.dumps(play(client)).encode())
        export = Path(data, "export")
        subprocess.run([binary, "games", "export", client.game_id, "--data", data, "--out", export], check=True)
        save(folder / "export", export.read_bytes())
        for name, script in (("catalog.db", "VACUUM"), ("game.db", NEVER_EXPIRE + "VACUUM")):
            with closing(sqlite3.connect(Path(data, name))) as database:
                database.executescript(script)
            save(folder / name, Path(data, name).read_bytes())


def record_postgres(binary: str, folder: Path) -> None:
    url = os.environ["TEST_POSTGRES_URL"]

    def run(sql: str) -> None:
        subprocess.run(["psql", "--quiet", url, "--command", sql], check=True)

    run(f"DROP SCHEMA IF EXISTS {SCHEMA} CASCADE; CREATE SCHEMA {SCHEMA}")
    in_schema = f"{url}{'&' if '?' in url else '?'}options[search_path]={SCHEMA}"
    with serving(binary, LOREMESH_DATABASE__URL=in_schema) as client:
        save(folder / "postgres.json", json.dumps(play(client)).encode())
    run(f"SET search_path = {SCHEMA}; {NEVER_EXPIRE}")
    dump = subprocess.check_output(["pg_dump", url, f"--schema={SCHEMA}", "--inserts", "--no-owner"], text=True)
    # Only the tables and their rows are left, so that it loads into any schema.
    dump = re.sub(r"(?m)^(--|\\|SET |SELECT pg_catalog|CREATE SCHEMA).*\n", "", dump)
    save(folder / "postgres.sql", dump.replace(f" {SCHEMA}.", " ").encode())


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    Path(sys.argv[2]).mkdir()
    for record in (record_sqlite, record_postgres):
        record(sys.argv[1], Path(sys.argv[2]))
