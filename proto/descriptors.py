"""The compiled protos, for the scripts that write files from them. Needs buf."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Descriptor = dict[str, Any]

PROTOS = Path(__file__).resolve().parent
# The lists that a descriptor may hold, by the field numbers that the paths of comments use.
LISTS = {
    "file": {4: "messageType", 5: "enumType", 6: "service"},
    "messageType": {2: "field", 3: "nestedType", 4: "enumType"},
    "nestedType": {2: "field", 3: "nestedType", 4: "enumType"},
    "enumType": {2: "value"},
    "service": {2: "method"},
}


class Api:
    """Every message and enum by its full name, and the public services with their packages."""

    def __init__(self) -> None:
        image = json.loads(subprocess.check_output(["buf", "build", PROTOS, "--output", "-#format=json"]))
        files = [file for file in image["file"] if file["package"].startswith("loremesh.")]
        files.sort(key=lambda file: file["name"])
        for file in files:
            attach_comments(file)
        self.types = {name: it for file in files for name, it in name_types(f".{file['package']}", file)}
        self.services: list[tuple[str, Descriptor]] = [
            (file["package"], service)
            for file in files
            for service in file.get("service", [])
            if not service.get("options", {}).get("[loremesh.access.v1.internal]")
        ]

    def map_parts(self, field: Descriptor) -> list[Descriptor]:
        """The key and the value of a map; nothing for any other field."""
        held = self.types.get(field.get("typeName", ""), {})
        return list(held["field"]) if held.get("options", {}).get("mapEntry") else []


def attach_comments(file: Descriptor) -> None:
    for location in file.get("sourceCodeInfo", {}).get("location", []):
        path, comment = location.get("path", []), location.get("leadingComments")
        node, kind = file, "file"
        while len(path) >= 2 and path[0] in LISTS.get(kind, {}):
            kind = LISTS[kind][path[0]]
            node, path = node[kind][path[1]], path[2:]
        if comment and not path:
            node["comment"] = " ".join(comment.split())


def name_types(scope: str, holder: Descriptor) -> Iterator[tuple[str, Descriptor]]:
    for key in ("messageType", "nestedType", "enumType"):
        for definition in holder.get(key, []):
            yield f"{scope}.{definition['name']}", definition
            yield from name_types(f"{scope}.{definition['name']}", definition)


def write_or_check(path: str, text: str) -> None:
    """Writes a file of the repository. With --check it only fails if that would change it."""
    target = PROTOS.parent / path
    if sys.argv[1:] != ["--check"]:
        target.write_text(text)
    elif target.read_text() != text:
        sys.exit(f"{path} is out of date. Run {sys.argv[0]}.")
