import json
import re
from functools import cache
from pathlib import Path

import pytest
from verdicts.judges import Schema, check, run

ROOT = Path(__file__).parents[2]
SAMPLES = [
    "services/catalog/samples/*.json",
    "engines/*/src/tests/*.json",
    "examples/*.json",
    "tests/*/fixtures/*.json",
]


def pytest_addoption(parser):
    parser.addoption("--files", type=Path, help="a folder of authored files to test, in place of the project's own")


@pytest.fixture(scope="session")
def schema_of(binary):
    return cache(lambda kind: Schema(json.loads(run(binary, "schema", kind))))


@pytest.fixture(scope="session")
def accepted(binary, pytestconfig, tmp_path_factory):
    """The files that `check` accepts, by kind."""
    folder = pytestconfig.getoption("files")
    files = sorted(folder.rglob("*.json")) if folder else own_files(binary, tmp_path_factory.mktemp("made"))
    by_kind = {}
    for file, verdict in zip(files, check(binary, files), strict=True):
        # A catalog file is checked only as a part of its ruleset.
        if not verdict["errors"] or verdict["kind"] == "catalog":
            by_kind.setdefault(verdict["kind"], []).append(file)
    return by_kind


def own_files(binary, made):
    """The samples, the manual's examples, and the files that commands write."""
    for page in sorted(ROOT.glob("docs/**/*.md")):
        for number, example in enumerate(re.findall(r"```json\n(.*?)```", page.read_text(), re.DOTALL)):
            (made / f"{page.parent.name}-{page.stem}-{number}.json").write_text(example)
    run(binary, "init", made / "new")
    run(binary, "rules", "index", made / "new", "--base-url", "https://example.com/rules", "--out", made / "index")
    kit = json.loads((ROOT / "engines/world/src/generate/kits/high_fantasy.json").read_text())
    (made / "kit.json").write_text(json.dumps({"format": "marinara-world-kit", "version": 1, "kit": kit}))
    return [file for pattern in SAMPLES for file in sorted(ROOT.glob(pattern))] + sorted(made.rglob("*.json"))
