#!/usr/bin/env python3
"""Writes docs/reference.md, the public API's calls and messages, from the protos. Needs buf.

With --check it writes nothing, and fails if the page is out of date.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Descriptor = dict[str, Any]

PROTOS = Path(__file__).resolve().parent
TARGET = PROTOS.parent / "docs/reference.md"
HEAD = """# API reference

Written by `proto/reference.py` from the protos; edit those. Fields have their JSON names.
[The API](api.md) says how to call, and [Security](security.md) what each role may do and see.
"""
# The lists that a descriptor may hold, by the field numbers that the paths of comments use.
LISTS = {
    "file": {4: "messageType", 5: "enumType", 6: "service"},
    "messageType": {2: "field", 3: "nestedType", 4: "enumType"},
    "nestedType": {2: "field", 3: "nestedType", 4: "enumType"},
    "enumType": {2: "value"},
    "service": {2: "method"},
}


def attach_comments(file: Descriptor) -> None:
    for location in file.get("sourceCodeInfo", {}).get("location", []):
        path, comment = location.get("path", []), location.get("leadingComments")
        node, kind = file, "file"
        while len(path) >= 2 and path[0] in LISTS.get(kind, {}):
            kind = LISTS[kind][path[0]]
            node, path = node[kind][path[1]], path[2:]
        if comment and not path:
            node["comment"] = " ".join(comment.split()).replace("|", "\\|").replace("<", "&lt;")


def name_types(scope: str, holder: Descriptor) -> Iterator[tuple[str, Descriptor]]:
    for key in ("messageType", "nestedType", "enumType"):
        for definition in holder.get(key, []):
            yield f"{scope}.{definition['name']}", definition
            yield from name_types(f"{scope}.{definition['name']}", definition)


def title(full_name: str) -> str:
    return full_name.removeprefix(".loremesh.").replace(".v1.", ".")


def table(headings: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in [headings, *rows]]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]]) if rows else "No fields."


def section(heading: str, definition: Descriptor, body: str) -> str:
    return "\n\n".join(part for part in (heading, definition.get("comment"), body) if part) + "\n"


class Reference:
    """Describes the types that the public calls reach, and no others."""

    def __init__(self, files: list[Descriptor]) -> None:
        self.known = {name: it for file in files for name, it in name_types(f".{file['package']}", file)}
        self.sections: dict[str, str] = {}

    def service(self, package: str, service: Descriptor) -> str:
        rows = [
            [
                f"`{method['name']}`",
                method["options"]["[loremesh.access.v1.role]"].removeprefix("ROLE_").lower(),
                "stream of " * method.get("clientStreaming", False) + self.link(method["inputType"]),
                "stream of " * method.get("serverStreaming", False) + self.link(method["outputType"]),
                method.get("comment", ""),
            ]
            for method in service["method"]
        ]
        calls = table(["Call", "Role", "Takes", "Answers", "Does"], rows)
        return section(f"## {package}.{service['name']}", service, calls)

    def link(self, full_name: str) -> str:
        if not full_name.startswith(".loremesh."):
            return f"`{full_name.removeprefix('.')}`"
        name = title(full_name)
        if name not in self.sections:
            self.sections[name] = ""  # A message may hold itself.
            self.sections[name] = section(f"### {name}", self.known[full_name], self.members(self.known[full_name]))
        return f"[{name.rpartition('.')[2]}](#{name.replace('.', '').lower()})"

    def members(self, definition: Descriptor) -> str:
        if "value" in definition:
            return table(
                ["Value", "Meaning"], [[f"`{it['name']}`", it.get("comment", "")] for it in definition["value"]]
            )
        fields = definition.get("field", [])
        rows = [[f"`{it['jsonName']}`", self.field(it, definition), it.get("comment", "")] for it in fields]
        return table(["Field", "Type", "Meaning"], rows)

    def field(self, field: Descriptor, message: Descriptor) -> str:
        held = self.known.get(field.get("typeName", ""), {})
        if held.get("options", {}).get("mapEntry"):
            return "map of " + " to ".join(self.field(part, held) for part in held["field"])
        value = self.link(field["typeName"]) if "typeName" in field else str(field["type"])[len("TYPE_") :].lower()
        if field.get("proto3Optional"):
            return f"optional {value}"
        if "oneofIndex" in field:
            return f"{value}, as the one {message['oneofDecl'][field['oneofIndex']]['name']}"
        return f"list of {value}" if field["label"] == "LABEL_REPEATED" else value


def page() -> str:
    files = json.loads(subprocess.check_output(["buf", "build", PROTOS, "--output", "-#format=json"]))["file"]
    files = sorted((file for file in files if file["package"].startswith("loremesh.")), key=lambda file: file["name"])
    for file in files:
        attach_comments(file)
    reference = Reference(files)
    services = [
        reference.service(file["package"], service)
        for file in files
        for service in file.get("service", [])
        if not service.get("options", {}).get("[loremesh.access.v1.internal]")
    ]
    return "\n".join([HEAD, *services, "## Messages\n", *(text for _, text in sorted(reference.sections.items()))])


if __name__ == "__main__":
    if sys.argv[1:] != ["--check"]:
        TARGET.write_text(page())
    elif TARGET.read_text() != page():
        sys.exit("docs/reference.md is out of date. Run proto/reference.py.")
