"""`schema`, `init` and `completions`, as an author uses them."""

import json
import subprocess

import pytest
from jsonschema import Draft7Validator
from verdicts.judges import check, run

# A file of each kind that `check` does not take alone, with a key whose value can be of no other type.
UNCHECKED = {
    "catalog": ({"schemaVersion": 1, "catalog": "goods", "entries": [{"id": "rope", "label": "Rope"}]}, "entries"),
    "sheet": ({"v": 1, "build": {"abilities": {"brawn": 2}, "lists": {"kit": [{"name": "Rope"}]}}}, "build"),
    "live": ({"pools": {"grit": {"value": 3}}, "conditions": ["dazed"]}, "pools"),
    "manifest": ({"id": "heath", "version": "1.2.0"}, "version"),
    "brief": ({"briefVersion": 1, "premise": "Fog.", "places": [{"name": "Tern", "layer": "county"}]}, "places"),
    "edits": ({"places": [{"id": "p9", "name": "Kingsmere"}]}, "places"),
    "scene-map": ({"type": "grid", "name": "Yard", "width": 2, "height": 2, "partyPosition": {"x": 0, "y": 1}}, "name"),
}


def test_each_listed_kind_has_a_sound_schema(binary):
    kinds = [line.split()[0] for line in run(binary, "schema").splitlines()]
    assert {"story", *UNCHECKED} <= set(kinds)
    for kind in kinds:
        schema = json.loads(run(binary, "schema", kind))
        Draft7Validator.check_schema(schema)
        assert schema["description"] and "$schema" in schema["properties"], kind


def test_an_unknown_kind_is_wrong_usage_and_gets_the_near_one(binary):
    ran = subprocess.run([binary, "schema", "storey"], check=False, capture_output=True, text=True)
    assert ran.returncode == 2 and "similar value exists: 'story'" in ran.stderr


@pytest.mark.parametrize("kind", UNCHECKED)
def test_the_kinds_that_go_with_other_files(kind, schema_of):
    document, key = UNCHECKED[kind]
    assert schema_of(kind).errors(document) == []
    assert schema_of(kind).errors({**document, key: 7}) != []


def test_any_file_may_name_its_schema(accepted, schema_of, binary, tmp_path):
    for kind, (file, *_) in accepted.items():
        # The files that these go with are not copied.
        if kind not in ("catalog", "map-pack"):
            document = {**json.loads(file.read_bytes()), "$schema": f"./{kind}.schema.json"}
            (tmp_path / file.name).write_text(json.dumps(document))
            assert "$schema" not in run(binary, "check", "--json", tmp_path / file.name)
            assert schema_of(kind).errors(document) == []


def test_init_points_each_file_at_a_schema_that_it_passes(binary, tmp_path):
    run(binary, "init", tmp_path)
    files = sorted(tmp_path.glob("*.json"))
    assert len(files) == 5
    for file, verdict in zip(files, check(binary, files), strict=True):
        document = json.loads(file.read_text())
        schema = (tmp_path / document["$schema"]).read_text()
        assert verdict["errors"] == [] and schema == run(binary, "schema", verdict["kind"])
        Draft7Validator(json.loads(schema)).validate(document)


def test_check_finds_a_fault_in_a_story_inside_a_playtest(binary, tmp_path):
    story = {"storyVersion": 1, "events": [{"id": "fog", "when": {"on": "start"}, "do": [{"ending": "lost"}]}]}
    (tmp_path / "fog.json").write_text(json.dumps({"playtest": 1, "story": story, "steps": [{}]}))
    [verdict] = check(binary, [tmp_path / "fog.json"])
    assert [error["path"] for error in verdict["errors"]] == ["story.events.0.do.0.ending"]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("sch", ["schema"]), ("schema s", ["sheet", "scene-map", "story"]), ("story solve --end", ["--ending"])],
)
def test_bash_completes(typed, offered, binary):
    script = """
        source <("$0" completions bash)
        COMP_WORDS=(loremesh "$@") COMP_CWORD=$#
        _loremesh loremesh "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[@]}"
    """
    assert run("bash", "-c", script, binary, *typed.split()).split() == offered
