#!/usr/bin/env python3
"""Writes the web table's api.d.ts, the JSON form of the public API, from the protos. Needs buf.

With --check it writes nothing, and fails if the file is out of date.
"""

from descriptors import Api, Descriptor, write_or_check

WELL_KNOWN = {"Timestamp": "string", "Duration": "string", "Value": "unknown", "Struct": "object"}
HEAD = """// Written by proto/typescript.py from the protos. Do not edit.

declare namespace Api {
  /** A message as a request takes it: any field may be left out. */
  type Given<T> = T extends object ? { [K in keyof T]?: Given<T[K]> } : T;
"""


def short_name(full_name: str) -> str:
    """`.loremesh.game.v1.Turn` is `game.Turn`."""
    _, _, package, _, *names = full_name.split(".")
    return f"{package}.{'_'.join(names)}"


class Declarations:
    """Declares the types that the services reach, and no others."""

    def __init__(self, api: Api) -> None:
        self.api = api
        self.declared: dict[str, str] = {}

    def named(self, full_name: str) -> str:
        if full_name.startswith(".google.protobuf."):
            return WELL_KNOWN[full_name.rpartition(".")[2]]
        name = short_name(full_name)
        if name not in self.declared:
            self.declared[name] = ""  # A message may hold itself.
            definition = self.api.types[full_name]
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
        name = field["jsonName"]
        if parts := self.api.map_parts(field):
            return f"{name}: Record<string, {self.value(parts[1])}>"
        if field["label"] == "LABEL_REPEATED":
            return f"{name}: {self.value(field)}[]"
        may_be_absent = field["type"] == "TYPE_MESSAGE" or "oneofIndex" in field
        return f"{name}{'?' if may_be_absent else ''}: {self.value(field)}"


def render(api: Api) -> str:
    types, lines = Declarations(api), [HEAD]
    for service in sorted((service for _, service in api.services), key=lambda service: service["name"]):
        lines.append(f"  interface {service['name']} {{")
        for call in service["method"]:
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


if __name__ == "__main__":
    write_or_check("services/gateway/types/api.d.ts", render(Api()))
