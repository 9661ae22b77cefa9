"""Copies of a JSON document, each with one fault of shape."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

Steps = tuple[str | int, ...]

REMOVED = object()
# Each type is swapped for the one that it is most easily mistaken for.
OTHER_TYPE = {str: 7, int: "7", float: "7", bool: "true", list: {}, dict: [], type(None): 7}
# The value of one of these keys decides what the other keys of its object mean.
DECIDING_KEYS = ("kind", "on", "op", "type")


@dataclass
class Mutant:
    change: str
    steps: Steps
    document: Any

    def __str__(self) -> str:
        return f"{self.change} {'.'.join(map(str, self.steps))}"


def mutants(document: Any, seen: set[object], steps: Steps = (), role: object = None) -> Iterator[Mutant]:
    """Changes each key that plays a role not yet `seen`, so that a long list costs no more than its forms."""
    holder = document
    for step in steps:
        holder = holder[step]
    if isinstance(holder, dict):
        role = (role, *(str(holder.get(key)) for key in DECIDING_KEYS))
        # A key with a digit or a space is an id or a name, and plays the same role as any other.
        members = [(key, "*" if re.search(r"\d| ", key) else key, value) for key, value in holder.items()]
        if role not in seen:
            seen.add(role)
            for key, value in [("noSuchKey", "7"), ("$comment", "A remark.")]:
                yield Mutant("add", (*steps, key), changed(document, (*steps, key), value))
    else:
        members = [(index, "*", value) for index, value in enumerate(holder)]

    for step, name, value in members:
        path = (*steps, step)
        if (role, name, type(value)) not in seen:
            seen.add((role, name, type(value)))
            changes = {"retype": OTHER_TYPE[type(value)], "null": None}
            if isinstance(holder, dict):
                changes["remove"] = REMOVED
            for change, new in changes.items():
                yield Mutant(change, path, changed(document, path, new))
        if isinstance(value, dict | list):
            yield from mutants(document, seen, path, role if name == "*" else (path[0], name))


def changed(holder: Any, steps: Steps, value: object) -> Any:
    """A copy with another value at `steps`, which shares all else with the original."""
    step, copy = steps[0], holder.copy()
    if len(steps) > 1:
        copy[step] = changed(holder[step], steps[1:], value)
    elif value is REMOVED:
        del copy[step]
    else:
        copy[step] = value
    return copy
