import random
import re

import pytest
from halls import ROOT, apart, hall

from trayline.model.errors import InputError
from trayline.read.design import read_design

GOOD = """\
name: Pod
floorplan:
  rows:
    - {name: A, at: [0, 0], racks: 6}
  trays:
    - {name: T, path: [[0, 0], [4, 0]], height: 2.8}
servers:
  gpu: {model: dgx-h100, count: 4, per_rack: 2}
fabrics:
  compute:
    servers: gpu
    protocol: infiniband
    speed: 400G
    leaf: qm9700
"""


def problems(save, design, **catalog):
    with pytest.raises(InputError) as caught:
        read_design(save(design, **catalog))
    return caught.value.problems


@pytest.mark.parametrize(
    ("old", "new", "line", "key", "words"),
    [
        ("leaf: qm9700", "leaf: qm970", 14, "fabrics.compute.leaf", 'did you mean "qm9700"'),
        ("protocol:", "protocl:", 12, "fabrics.compute.protocl", 'did you mean "protocol"'),
        ("infiniband", "infinband", 12, "fabrics.compute.protocol", 'did you mean "infiniband"'),
        ("speed: 400G", "speed: 400G\n    Speed: 200G", 14, "fabrics.compute.Speed", "twice, first on line 13"),
        ("    speed: 400G\n", "", 10, "fabrics.compute.speed", "missing"),
        ("400G", "fast", 13, "fabrics.compute.speed", "not a speed"),
        ("count: 4", "count: 0", 8, "servers.gpu.count", "greater than or equal to 1"),
        ("count: 4", "count: four", 8, "servers.gpu.count", "whole number"),
        ("servers: gpu", "servers: gpus", 11, "fabrics.compute.servers", 'did you mean "gpu"'),
        ("height: 2.8", "height: .nan", 6, "floorplan.trays[1].height", "not a number"),
        (", height: 2.8", "", 6, "floorplan.trays[1]", "no height"),
        ("at: [0, 0]", "at: [0,5, 0]", 4, "floorplan.rows[1].at", "3 numbers"),
        ("racks: 6", "racks: 6, width: 600", 4, "floorplan.rows[1]", "check `units`"),
        ("racks: 6", "racks: 6, front: east", 4, "floorplan.rows[1]", "side by side"),
        ("racks: 6", "racks: 6, names: 'A{n.real}'", 4, "floorplan.rows[1].names", "not a naming pattern"),
        ("  trays:", "  racks: [{name: A7}]\n  trays:", 5, "floorplan.racks[1]", "add `at`"),
        ("  trays:", "  racks: [{name: Z, at: [0.3, 0]}]\n  trays:", 5, "floorplan.racks[1]", "Z overlaps A01"),
        ("name: Pod", "rules: {slack: 5}", 1, "rules.slack", "write 5%"),
        ("name: Pod", "waive: [{rule: reach}]", 1, "waive[1].reason", "missing"),
        ("name: Pod", "placement: centre", 1, "placement", 'did you mean "central"'),
        ("name: Pod", "catalog: [none.yaml]", 1, "catalog[1]", "cannot read"),
        ("name: Pod", "drawing: {layers: {racks: a/b}}", 1, "drawing.layers.racks", "no / in"),
        ("    leaf", "\tleaf", 14, "", "spaces, not tabs"),
        ("name: Pod", "```yaml", 1, "", "remove the ```"),
        ("name: Pod", "name: \x07", 1, "", "control character"),
        ("name: Pod", "name: " + "[" * 50 + "]" * 50, 1, "", "nested"),
    ],
)
def test_one_fault_gives_one_problem_with_its_place(save, old, new, line, key, words):
    (problem,) = problems(save, GOOD.replace(old, new))
    assert (problem.where.line, problem.where.key) == (line, key)
    assert re.match(rf".*design\.yaml:{line}:\d+: ", str(problem))
    assert words in str(problem)


def test_all_faults_come_together_in_order(save):
    text = GOOD.replace("racks: 6", "racks: six").replace("count", "cuont").replace("400G", "[]")
    assert [problem.where.line for problem in problems(save, text)] == [4, 8, 13]


def test_a_catalogs_fault_names_that_file(save):
    (problem,) = problems(save, apart(5), modules={"MMA4Z00-NS": {"prize": 5}})
    assert re.search(r'parts\.yaml:3:5: modules\.MMA4Z00-NS\.prize: .*\n.*"price"', str(problem))


def test_values_stay_as_typed(save):
    text = GOOD.replace("racks: 6", "racks: 010, names: [NO, 010, 1/1, 3:1, 1e3, on, 0x1F, 1.10, 2027-01-15, =]")
    design = read_design(save(text + "    oversubscription: 3:1\nissue: {revision: 01, date: 2027-01-15}\n"))
    names = ["NO", "010", "1/1", "3:1", "1e3", "on", "0x1F", "1.10", "2027-01-15", "="]
    assert [rack.name for rack in design.floorplan.racks] == names
    assert design.fabrics[0].oversubscription == 3
    assert (design.issue.revision, design.issue.date) == ("01", "2027-01-15")


@pytest.mark.parametrize(
    ("units", "typed", "metres"),
    [("m", "600 mm", 0.6), ("mm", "2800", 2.8), ("ft", "9", 2.7432), ("m", "9'6\"", 2.8956),
     ("FT", "9 ft 6 in", 2.8956), ("m", "9'-6\"", 2.8956), ("in", "-12", -0.3048), ("ft", "2.8m", 2.8)],
)  # fmt: skip
def test_lengths(save, units, typed, metres):
    design = apart(5000)
    design["floorplan"]["units"], design["floorplan"]["trays"][0]["height"] = units, typed
    assert read_design(save(design)).floorplan.trays[0].path[0][2] == metres


def test_a_wider_rack_moves_the_rest_of_its_row(save):
    design = apart(5) | {"floorplan": hall(1, 3) | {"racks": [{"name": "A02", "width": 0.8}]}}
    design["devices"] = [device | {"rack": "A01"} for device in design["devices"]]
    assert [rack.x for rack in read_design(save(design)).floorplan.racks] == [0, 0.7, 1.4]


def test_a_rack_outside_its_room(save):
    text = GOOD.replace("  rows:", "  rooms: [{name: H, outline: [[-1, -1], [3, -1], [3, 1], [-1, 1]]}]\n  rows:")
    assert "rack A06 does not stand wholly inside" in str(problems(save, text)[0])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_files_as_people_save_them(save, encoding):
    path = save(GOOD.replace("Pod", "Zaal É"))
    clean = read_design(path)
    text = path.read_text("utf-8").replace("per_rack", "Per Rack").replace("qm9700", "QM9700").replace("400G", "400GbE")
    path.write_bytes(
        text.replace("infiniband", "InfiniBand  ").replace(": ", ":\xa0").replace("\n", "\r\n").encode(encoding)
    )
    assert read_design(path) == clean


def test_aliases_cannot_blow_up(save):
    text = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))
    assert "aliases expand" in str(problems(save, text)[0])


def test_a_mangled_design_gives_a_plan_or_a_message(save, run):
    floorplan = (ROOT / "floorplans/four-rows.yaml").read_text()
    design = (ROOT / "templates/listed-links.yaml").read_text().replace("../floorplans/four-rows.yaml", "")
    design = design.replace("floorplan: ", "floorplan:\n  " + floorplan.replace("\n", "\n  "))
    words, rng, statuses = re.split(r"([\w./]+)", re.sub(r"#.*", "", design)), random.Random(1), set()
    for _ in range(150):
        mangled = list(words)
        mangled[rng.randrange(1, len(words), 2)] = rng.choice(["0", "-1", "1e9", "", "[]", "{}", "x", "3", "~", "*a"])
        status, out, err = run("check", save("".join(mangled)))
        statuses.add(status)
        assert re.search(r"design\.yaml:\d+.*\n  fix: ", err) if status == 2 else "Findings" in out
    assert statuses == {0, 1, 2}
