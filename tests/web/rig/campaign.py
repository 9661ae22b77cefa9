"""The tests' own campaign: a ruleset in two languages, and a map pack round a generated world."""

import json
import shutil
import struct
import wave
import zlib
from pathlib import Path
from typing import Any

from .server import Server, encoded, run

FIXTURES = Path(__file__).parents[1] / "fixtures"


def png(width: int, height: int, colour: bytes) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    pixels = zlib.compress((b"\0" + colour * width) * height)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def write_ruleset(folder: Path, **changes: Any) -> Path:
    (folder / "locales").mkdir(parents=True, exist_ok=True)
    ruleset = json.loads((FIXTURES / "ruleset.json").read_text()) | changes
    (folder / "ruleset.json").write_text(json.dumps(ruleset))
    shutil.copy(FIXTURES / "ar.json", folder / "locales")
    return folder


class Campaign:
    def __init__(self, binary: Path, folder: Path) -> None:
        self.pack, self.package = folder / "pack", folder / "tidewater.ruleset.json"
        self.pack.mkdir()
        run(binary, "rules", "pack", write_ruleset(folder / "rules"), "--out", self.package)
        world = self.pack / "world.json"
        run(binary, "world", "new", "--kit", "high_fantasy", "--scale", "region", "--seed", "7", "--out", world)
        snapshot = json.loads(world.read_text())["snapshot"]
        self.start_id = snapshot["compiled"]["startId"]
        self.innkeeper = next(person for person in snapshot["casts"][self.start_id] if person["named"])
        self.write_pack()

    def write_pack(self) -> None:
        person = self.innkeeper["id"]
        (self.pack / "story.json").write_text((FIXTURES / "story.json").read_text().replace("INNKEEPER", person))
        people = {"peopleVersion": 1, "people": [{"person": person, "portrait": "face.png"}]}
        (self.pack / "people.json").write_text(json.dumps(people))
        (self.pack / "face.png").write_bytes(png(30, 40, b"\xc8\x8a\x64"))
        (self.pack / "inn.png").write_bytes(png(64, 36, b"\x4a\x2f\x24"))
        with wave.open(str(self.pack / "harbour.wav"), "wb") as sound:
            sound.setparams((1, 2, 8000, 0, "NONE", ""))
            sound.writeframes(bytes(16000))
        manifest = {
            "mapPackVersion": 1,
            "id": "bell",
            "version": 1,
            "name": "The Harbour Bell",
            "capabilityApi": {"major": 1, "minor": 813},
            "worlds": [{"id": "coast", "file": "world.json", "story": "story.json"}],
            "people": "people.json",
            "music": [{"id": "harbour", "file": "harbour.wav"}],
            "backgrounds": [{"id": "backgrounds:inn", "file": "inn.png"}],
        }
        (self.pack / "mappack.json").write_text(json.dumps(manifest))

    def install(self, server: Server) -> None:
        server.call("catalog.SetLanguages", others={"codes": ["ar"]})
        server.call("catalog.ImportFile", name=self.package.name, content=encoded(self.package))
        files = {path.name: encoded(path) for path in self.pack.iterdir()}
        server.call("catalog.ImportFile", name="mappack.json", content=files.pop("mappack.json"), beside=files)

    def new_game(self, server: Server, **changes: Any) -> str:
        party = [{"name": "Maren", "bag": {"shell": 20}}, {"name": "Osk"}]
        setup = {"name": "The Harbour Bell", "rulesetId": "local/tidewater", "worldId": "packs/bell/coast"}
        return str(server.call("game.CreateGame", **(setup | {"party": party, "seed": "3"} | changes))["game"]["id"])
