"""A schema and `loremesh check` agree, on real files and on copies of them with one fault of shape."""

import json
import re
import shutil

import pytest
from verdicts.judges import check
from verdicts.mutants import mutants

KINDS = "ruleset layer translation package index world kit tile-pack story people overlay map-pack playtest"
SHAPE_CODES = {"wrong-type", "missing-key", "unknown-key"}
# The type of each of these is declared elsewhere in its file, where no schema can look it up.
DECLARED = re.compile(r"\.(hideWhen|filters|values|stats)\.[^.]+$")
# `check` reads each mutant whole, which takes too long for a file of more bytes than this.
LARGEST_MUTATED = 100_000


def is_of_shape(mutant, errors):
    is_declared = mutant.change == "retype" and DECLARED.search(str(mutant))
    return any(error["code"] in SHAPE_CODES for error in errors) and not is_declared


def test_what_check_accepts_passes_its_schema(accepted, schema_of):
    assert accepted
    for kind, files in accepted.items():
        for file in files:
            assert schema_of(kind).errors(json.loads(file.read_bytes())) == [], file


@pytest.mark.parametrize("kind", KINDS.split())
def test_both_refuse_the_same_faults_of_shape(kind, accepted, schema_of, binary, tmp_path, pytestconfig):
    if kind not in accepted and pytestconfig.getoption("files"):
        pytest.skip("the folder has none")
    seen, disagreements, refused = set(), [], 0
    for file in sorted(accepted[kind], key=lambda file: file.stat().st_size):
        if file.stat().st_size > LARGEST_MUTATED:
            break
        if kind == "map-pack":
            shutil.copytree(file.parent, tmp_path, dirs_exist_ok=True)
        copies = list(mutants(json.loads(file.read_bytes()), seen))
        paths = [tmp_path / f"mutant{number}.json" for number in range(len(copies))]
        for path, mutant in zip(paths, copies, strict=True):
            path.write_text(json.dumps(mutant.document))
        for mutant, verdict in zip(copies, check(binary, paths), strict=True):
            errors = schema_of(kind).errors(mutant.document)
            refused += bool(errors)
            if errors and not verdict["errors"]:
                disagreements.append(f"{file.name}, {mutant}: only the schema refuses it: {errors[0]}")
            elif not errors and is_of_shape(mutant, verdict["errors"]):
                disagreements.append(f"{file.name}, {mutant}: only check refuses it: {verdict['errors'][0]}")
    assert disagreements == []
    assert refused > 0
