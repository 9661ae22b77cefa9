#!/usr/bin/env python3
"""Writes api.d.ts, the JSON form of the public API, from the protos. Needs buf.

With --check it writes nothing, and fails if the file is out of date.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Descriptor = dict[str, Any]

TARGET = Path(__file__).resolve().with_name("api.d.ts")
PROTOS = TARGET.parents[3] / "proto"
SERVICES = ["CatalogService", "GameService", "KeyService", "PackageService", "RulesService"]
WELL_KNOWN = {"Timestamp": "string", "Duration": "string", "Value": "unknown", "Struct": "object"}
HEAD = """// Written by generate.py from the protos. Do not edit.

declare namespace Api {
  /** A message as a request takes it: any field may be left out. */
  type Given<T> = T extends object ? { [K in keyof T]?: Given<T[K]> } : T;
"""


def short_name(full_name: str) -> str:
    """`.loremesh.game.v1.Turn` is `game.Turn`."""
    _, _, package, _, *names = full_name.split(".")
    return f"{package}.{'_'.join(names)}"


def definitions(scope: str, messages: list[Descriptor], enums: list[Descriptor]) -> Iterator[tuple[str, Descriptor]]:
    for definition in messages + enums:
        name = f"{scope}.{definition['name']}"
        yield name, definition
        yield from definitions(name, definition.get("nestedType", []), definition.get("enumType", []))


class Declarations:
    """Declares the types that the services reach, and no others."""

    def __init__(self, files: list[Descriptor]) -> None:
        self.known: dict[str, Descriptor] = {}
        self.declared: dict[str, str] = {}
        for file in files:
            self.known.update(definitions(f".{file['package']}", file.get("messageType", []), file.get("enumType", [])))

    def named(self, full_name: str) -> str:
        if full_name.startswith(".google.protobuf."):
            return WELL_KNOWN[full_name.rpartition(".")[2]]
        name = short_name(full_name)
        if name not in self.declared:
            self.declared[name] = ""  # A message may hold itself.
            definition = self.known[full_name]
            if "value" in definition:
                self.declared[name] = " | ".join(f'"{value["name"]}"' for value in definition["value"])
            else:
                fields = "; ".join(self.field(field) for field in definition.get("field", []))
                self.declared[name] = f"{{ {fields} }}" if fields else "Record<string, never>"
        return name

    def value(self, field: Descriptor) -> str:
        if "typeName" in field:
            return self.named(field["typeName"])
        if field["type"] == "TYPE_BOOL":
            return "boolean"
        return "string" if field["type"].endswith(("STRING", "BYTES", "64")) else "number"

    def field(self, field: Descriptor) -> str:
        name, entry = field["jsonName"], self.known.get(field.get("typeName", ""), {})
        if entry.get("options", {}).get("mapEntry"):
            return f"{name}: Record<string, {self.value(entry['field'][1])}>"
        if field["label"] == "LABEL_REPEATED":
            return f"{name}: {self.value(field)}[]"
        may_be_absent = field["type"] == "TYPE_MESSAGE" or "oneofIndex" in field
        return f"{name}{'?' if may_be_absent else ''}: {self.value(field)}"


def render(files: list[Descriptor]) -> str:
    types, lines = Declarations(files), [HEAD]
    services = {service["name"]: service for file in files for service in file.get("service", [])}
    for name in SERVICES:
        lines.append(f"  interface {name} {{")
        for call in services[name]["method"]:
            request, response = types.named(call["inputType"]), types.named(call["outputType"])
            lines.append(f"    {call['name']}: {{ request: {request}; response: {response} }};")
        lines.append("  }")
    for package in sorted({name.partition(".")[0] for name in types.declared}):
        lines.append(f"  namespace {package} {{")
        for name, body in sorted(types.declared.items()):
            if name.startswith(f"{package}."):
                lines.append(f"    type {name.partition('.')[2]} = {body};")
        lines.append("  }")
    return "\n".join([*lines, "}", ""])


def main() -> None:
    image = subprocess.run(["buf", "build", PROTOS, "-o", "-#format=json"], check=True, stdout=subprocess.PIPE)
    text = render(json.loads(image.stdout)["file"])
    if sys.argv[1:] != ["--check"]:
        TARGET.write_text(text)
    elif TARGET.read_text() != text:
        sys.exit(f"{TARGET.name} is older than the protos. Run {Path(__file__).resolve()}")


if __name__ == "__main__":
    main()
