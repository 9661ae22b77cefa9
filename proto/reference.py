#!/usr/bin/env python3
"""Writes docs/reference.md, the public API's calls and messages, from the protos. Needs buf.

With --check it writes nothing, and fails if the page is out of date.
"""

from descriptors import Api, Descriptor, write_or_check

HEAD = """# API reference

Written by `proto/reference.py` from the protos; edit those. Fields have their JSON names.
[The API](api.md) says how to call, and [Security](security.md) what each role may do and see.
"""


def comment(definition: Descriptor) -> str:
    return str(definition.get("comment", "")).replace("|", "\\|").replace("<", "&lt;")


def title(full_name: str) -> str:
    return full_name.removeprefix(".loremesh.").replace(".v1.", ".")


def table(headings: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in [headings, *rows]]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]]) if rows else "No fields."


def section(heading: str, definition: Descriptor, body: str) -> str:
    return "\n\n".join(part for part in (heading, comment(definition), body) if part) + "\n"


class Reference:
    """Describes the types that the public calls reach, and no others."""

    def __init__(self, api: Api) -> None:
        self.api = api
        self.sections: dict[str, str] = {}

    def service(self, package: str, service: Descriptor) -> str:
        rows = [
            [
                f"`{method['name']}`",
                method["options"]["[loremesh.access.v1.role]"].removeprefix("ROLE_").lower(),
                "stream of " * method.get("clientStreaming", False) + self.link(method["inputType"]),
                "stream of " * method.get("serverStreaming", False) + self.link(method["outputType"]),
                comment(method),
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
            definition = self.api.types[full_name]
            self.sections[name] = section(f"### {name}", definition, self.members(definition))
        return f"[{name.rpartition('.')[2]}](#{name.replace('.', '').lower()})"

    def members(self, definition: Descriptor) -> str:
        if "value" in definition:
            return table(["Value", "Meaning"], [[f"`{it['name']}`", comment(it)] for it in definition["value"]])
        fields = definition.get("field", [])
        rows = [[f"`{it['jsonName']}`", self.field(it, definition), comment(it)] for it in fields]
        return table(["Field", "Type", "Meaning"], rows)

    def field(self, field: Descriptor, message: Descriptor) -> str:
        if parts := self.api.map_parts(field):
            return "map of " + " to ".join(self.field(part, message) for part in parts)
        value = self.link(field["typeName"]) if "typeName" in field else str(field["type"])[len("TYPE_") :].lower()
        if field.get("proto3Optional"):
            return f"optional {value}"
        if "oneofIndex" in field:
            return f"{value}, as the one {message['oneofDecl'][field['oneofIndex']]['name']}"
        return f"list of {value}" if field["label"] == "LABEL_REPEATED" else value


def page() -> str:
    reference = Reference(Api())
    services = [reference.service(package, service) for package, service in reference.api.services]
    return "\n".join([HEAD, *services, "## Messages\n", *(text for _, text in sorted(reference.sections.items()))])


if __name__ == "__main__":
    write_or_check("docs/reference.md", page())
