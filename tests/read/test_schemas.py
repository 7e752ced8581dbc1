"""The JSON Schemas that editors use."""

import json
import re

import jsonschema
import pytest
import yaml
from halls import ROOT, sample

from trayline.read.json_schemas import schemas

DATA = ROOT / "src/trayline/data"


def faults(kind, data):
    schema = json.loads((DATA / f"schemas/{kind}.json").read_text(encoding="utf-8"))
    plain = json.loads(json.dumps(data, default=str))
    return [each.message[:200] for each in jsonschema.validators.validator_for(schema)(schema).iter_errors(plain)]


def test_the_stored_schemas_are_current():
    """`python -m trayline.read.json_schemas` writes them."""

    def keys(text):
        schema = json.loads(text)
        return set(schema["properties"]), {
            name: set(re.findall(r'"(\w+)": {', json.dumps(e))) for name, e in schema["$defs"].items()
        }

    stored = {path.name: keys(path.read_text(encoding="utf-8")) for path in (DATA / "schemas").iterdir()}
    assert stored == {name: keys(text) for name, text in schemas().items()}


@pytest.mark.parametrize("path", sorted((DATA / "catalog").iterdir()), ids=lambda path: path.stem)
def test_the_built_in_catalog_is_valid(path):
    assert faults("catalog", yaml.safe_load(path.read_text(encoding="utf-8"))) == []


@pytest.mark.parametrize(
    "template", sample(["starter", "hdr", "edge", "ai-cluster", "nvl72", "roce-51t-mixed"], ["starter", "edge"])
)
def test_what_init_writes_points_to_a_schema_and_meets_it(run, tmp_path, template):
    run("init", tmp_path, "--template", template)
    for kind in ("design", "floorplan"):
        text = (tmp_path / f"{kind}.yaml").read_text(encoding="utf-8")
        assert (tmp_path / re.match(r"# yaml-language-server: \$schema=(.*)", text)[1]).is_file()
        assert faults(kind, yaml.safe_load(text)) == []


def test_the_examples_are_valid_and_a_misspelt_key_is_not(shared):
    for path in (shared / "examples").iterdir():
        assert faults("design", yaml.safe_load(path.read_text())) == []
    assert faults("design", {"floorplan": "a.yaml", "fabrik": {}})
    assert faults("floorplan", {"rows": [{"name": "A"}]})
