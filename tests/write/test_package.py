"""The package, read back by readers that are not ours."""

import html
import io
import json
import os
import re
import subprocess
import sys
from collections import Counter

import openpyxl
import pytest
from halls import ROOT, apart, hall, mixed, named
from papers import drawing, rows, text_of

from trayline import write_package
from trayline.check import checked
from trayline.model.errors import InputError
from trayline.read.plan import read_plan


def test_plan_json_reads_back_whole(package, tmp_path):
    plan, files = package(mixed())
    (tmp_path / "plan.json").write_bytes(files["plan.json"])
    assert checked(read_plan(tmp_path / "plan.json")) == plan


def test_plan_json_has_the_core_keys(package):
    data = json.loads(package(apart(20))[1]["plan.json"])
    assert data["format"] == 2
    assert data["links"][0]["a"].items() >= {"device": "a", "port": "1", "cage": "1"}.items()
    assert data["links"][0].items() >= {"id": "L00001", "media": "AOC", "cables": ["C00001"], "reach_m": 30}.items()
    assert data["cables"][0].items() >= {"kind": "aoc", "routes": ["R1"], "route_m": 23.804, "length_m": 30}.items()
    assert data["routes"][0]["points"] == [[0, 0, 2.8], [20, 0, 2.8]]
    assert data["totals"].items() >= {"cost": 650, "watts": 18, "cable_m": 30}.items()


def test_the_tables_agree_with_the_plan(package):
    plan, files = package(mixed())
    assert files["bom.csv"].startswith(b"manufacturer,mpn,description,fabric,qty,spares,unit_price,")
    cables, bom = rows(files["cables.csv"]), rows(files["bom.csv"])
    assert [(row["id"], float(row["length_m"])) for row in cables] == [(each.id, each.length_m) for each in plan.cables]
    assert Counter(row["mpn"] for row in cables) == {row["mpn"]: int(row["qty"]) for row in bom if row["length_m"]}
    assert sum(int(e["qty"]) * float(e["unit_price"] or 0) for e in bom) == plan.totals.cost + plan.totals.switch_cost
    assert [row["qty"] for row in bom if row["mpn"] == "QM9700"] == ["3"]
    assert [row["cables"].split() for row in rows(files["links.csv"])] == [list(link.cables) for link in plan.links]


def test_a_splitters_row_says_which_leg_takes_the_tray(package):
    servers = [{"name": rack, "model": "hgx-cx7", "rack": rack, "u": 41} for rack in ("A01", "A02")]
    design = {
        "floorplan": hall(),
        "devices": [{"name": "sw", "model": "qm9700", "rack": "A01", "u": 40}, *servers],
        "links": [{"a": f"A0{n}:1", "b": f"sw:1/{n}"} for n in (1, 2)],
        "rules": {"slack": 0, "copper_loop": 0},
    }
    (row,) = rows(package(design)[1]["cables.csv"])
    assert (row["b_rack"], row["trays"]) == ("A01 | A02", " | TA")


HOSTILE = ["=1+1", "<b>&", "^XZ", "\\P%%c{", "../x", "<r>&</r>", "</script>Ωж"]


@pytest.mark.parametrize("name", HOSTILE)
def test_users_text_stays_text_in_every_format(package, name):
    design = named(name, "b", rack=name)
    design["floorplan"]["trays"][0]["name"] = design["links"][0]["fabric"] = name
    _, files = package(design)
    assert all(re.fullmatch(r"(exports/)?[a-z\d-]+\.[a-z]+", each) for each in files)
    assert json.loads(files["plan.json"])["devices"][0]["name"] == name
    for each in ("cables.csv", "links.csv"):
        assert rows(files[each])[0]["a_device"] == "'" * name.startswith("=") + name
    for each in (file for file in files if file.endswith(".csv")):
        assert not any(cell.startswith("=") for row in rows(files[each]) for cell in row.values())
    for each in ("cutsheets.pdf", "labels.pdf", "drawings.pdf"):
        assert name in " ".join(text_of(files[each]))
    for each in ("schedule.xlsx", "exports/p2p.xlsx"):
        cells = [cell for sheet in openpyxl.load_workbook(io.BytesIO(files[each])) for row in sheet for cell in row]
        assert name in [str(cell.value).strip() for cell in cells]
        assert all(cell.data_type != "f" for cell in cells)
    zpl = files["labels.zpl"].decode()
    assert zpl.count("^XZ") == zpl.count("^XA") == len(rows(files["labels.csv"]))
    fields = re.findall(r"\^FH\^FD([^^]*)\^FS", zpl)
    assert name in [re.sub(r"_(..)", lambda code: chr(int(code[1], 16)), each) for each in fields]
    shown = drawing(files["layout.dxf"]).modelspace().query("INSERT")[0].get_attrib_text("NAME")
    assert shown.replace("%%%", "%").replace("^ ", "^") == name  # the spellings that CAD shows as % and ^
    page = files["report.html"].decode()
    assert "<" not in page.partition('id="data">')[2].partition("</script>")[0]
    assert html.escape(name) in page
    assert "<" not in name or name not in page


def test_the_workbook_has_typed_cells_and_is_ready_to_print(package):
    plan, files = package(mixed())
    sheet = openpyxl.load_workbook(io.BytesIO(files["schedule.xlsx"]))["Links"]
    head, *body = sheet.iter_rows(values_only=True)
    found = [(row[0], row[head.index("b_port")], row[head.index("length_m")]) for row in body]
    assert found == [(link.id, link.b.port, link.length_m) for link in plan.links]
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("B2", sheet.dimensions)
    assert (sheet.page_setup.orientation, sheet.print_title_rows) == ("landscape", "$1:$1")


def test_an_mpo_line_can_be_ordered_from_that_line_alone(package):
    bom = rows(package(apart(100, cabling="structured"))[1]["bom.csv"])
    (trunk,) = (row["description"] for row in bom if "trunk" in row["part"])
    assert re.search(r"\d+.fibres?|\d+F", trunk)
    assert all(word in trunk for word in ("OS2", "MPO-12", "B", "pinned", "APC", " m")), trunk


@pytest.mark.parametrize(
    ("change", "stamp"), [({"filled": "40%"}, "NOT FOR ORDER"), ({"estimated": True}, "LENGTHS ARE ESTIMATES")]
)
def test_a_stamp_is_on_every_sheet(package, change, stamp):
    design = mixed()
    (design["floorplan"]["trays"][0] if "filled" in change else design["floorplan"]).update(change)
    _, files = package(design)
    for name in ("cutsheets.pdf", "labels.pdf", "drawings.pdf"):
        assert all(stamp in page for page in text_of(files[name]))
    assert {row["status"] for name in ("cables.csv", "links.csv", "bom.csv") for row in rows(files[name])} == {stamp}
    for name in ("schedule.xlsx", "exports/p2p.xlsx"):
        assert all(stamp in sheet.oddHeader.center.text for sheet in openpyxl.load_workbook(io.BytesIO(files[name])))
    for layout in drawing(files["layout.dxf"]).layouts:
        assert any(stamp in each.dxf.text for each in layout.query("TEXT"))
    assert {stamp.split()[-1] in each for each in files["labels.zpl"].decode().splitlines()} == {"ORDER" in stamp}
    assert stamp.encode() in files["report.html"]
    assert not any(stamp.encode() in data for data in package(mixed())[1].values())


WRITE = """
import multiprocessing, sys, trayline
if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    plan = trayline.plan_design(trayline.load_design(sys.argv[1]))
    trayline.write_package(plan, sys.argv[2], workers=int(sys.argv[3]))
"""


def test_runs_give_the_same_bytes_whatever_the_workers_locale_and_folder(save, tmp_path):
    design, packages = save(mixed() | {"name": "Зал É"}), []
    (tmp_path / "write.py").write_text(WRITE)
    settings = [{"TZ": "UTC"}, {"TZ": "Asia/Tokyo", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}]
    for many, env in enumerate(settings, 1):
        out, env = tmp_path / f"hall {many}", os.environ | env | {"PYTHONHASHSEED": str(many)}
        command = [sys.executable, "-X", "warn_default_encoding", tmp_path / "write.py", design, out, str(many)]
        warned = subprocess.run(command, check=True, capture_output=True, env=env, text=True).stderr
        assert str(ROOT / "src") not in warned and "Traceback" not in warned
        packages.append({path.name: path.read_bytes() for path in out.rglob("*.*")})
    assert packages[0] == packages[1]
    assert not any(str(where).encode() in data for where in (tmp_path, ROOT) for data in packages[0].values())


def test_write_package_keeps_the_plan_that_it_replaces(planned, tmp_path):
    write_package(planned(mixed()), tmp_path / "out", only=["plan"])
    first = (tmp_path / "out/plan.json").read_bytes()
    write_package(planned(mixed() | {"name": "second"}), tmp_path / "out", only=["plan"])
    assert [path.read_bytes() for path in (tmp_path / "out").glob("plan-*.json")] == [first]


@pytest.mark.parametrize(("key", "what"), [("rack", "rack"), ("part", "cable manager")])
def test_a_manager_that_names_nothing_is_refused(package, tmp_path, key, what):
    data = json.loads(package(mixed())[1]["plan.json"])
    data["managers"][0][key] = "ZZ"
    (tmp_path / "plan.json").write_text(json.dumps(data))
    with pytest.raises(InputError, match=f'the plan has no {what} "ZZ"'):
        read_plan(tmp_path / "plan.json")
