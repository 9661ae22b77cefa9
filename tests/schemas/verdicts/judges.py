"""The two judges of a file: Loremesh itself, and an independent validator with Loremesh's schema."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jsonschema import Draft7Validator, ValidationError, validators


def run(binary: Path | str, *arguments: Path | str) -> str:
    return subprocess.run([binary, *arguments], check=True, capture_output=True, text=True).stdout


def check(binary: Path | str, files: list[Path]) -> list[dict[str, Any]]:
    """The kind and the errors that `loremesh check` gives each file."""
    if not files:
        return []
    ran = subprocess.run([binary, "check", "--json", *files], check=False, capture_output=True, text=True)
    return [
        {"kind": file["kind"], "errors": [it for it in file["problems"] if it["severity"] == "error"]}
        for file in json.loads(ran.stdout)["files"]
    ]


class Schema:
    """Remembers its verdict on each part of a document, since a mutant shares nearly all with its original."""

    def __init__(self, schema: dict[str, Any]) -> None:
        self.verdicts: dict[tuple[str, int], tuple[Any, list[str]]] = {}
        self.validator = validators.extend(Draft7Validator, {"$ref": self.follow})(schema)  # type: ignore[no-untyped-call]
        self.definitions = schema["definitions"]

    def follow(self, validator: Any, reference: str, part: Any, _: Any) -> Iterator[ValidationError]:
        key = (reference, id(part))
        if key not in self.verdicts:
            errors = validator.descend(part, self.definitions[reference.removeprefix("#/definitions/")])
            # The part is kept, so that no other takes its id.
            self.verdicts[key] = (part, [describe(error) for error in errors])
        return map(ValidationError, self.verdicts[key][1])

    def errors(self, document: Any) -> list[str]:
        return [describe(error) for error in self.validator.iter_errors(document)]


def describe(error: ValidationError) -> str:
    return f"{'.'.join(map(str, error.path))}: {error.message[-200:]}"
