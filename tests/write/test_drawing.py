"""layout.dxf and drawings.pdf."""

import json
import math
import re
import shutil
import subprocess
from itertools import pairwise

import pytest
from halls import mixed, named
from papers import drawing, pages, text_of


@pytest.mark.parametrize(("units", "code", "metres"), [("mm", 4, 0.001), ("ft", 2, 0.3048)])
def test_the_dxf_is_true_to_scale_and_origin(package, units, code, metres):
    design = mixed() | {"drawing": {"units": units, "layers": {"racks": "MY-RACKS"}}}
    design["floorplan"]["origin"] = {"at": [100, 200], "rotation": 90}
    plan, files = package(design)
    doc = drawing(files["layout.dxf"])
    auditor = doc.audit()
    assert (auditor.errors, auditor.fixes, doc.units, doc.dxfversion) == ([], [], code, "AC1024")
    space = doc.modelspace()
    assert all(entity.dxf.layer in doc.layers for entity in space)
    racks = {insert.get_attrib_text("NAME"): insert for insert in space.query('INSERT[layer=="MY-RACKS"]')}
    assert len(racks) == 8
    # B02 is at (0.6, 4), so a quarter turn takes it to (96, 200.6), with its depth running east to west.
    corners = next(racks["B02"].virtual_entities()).vertices_in_wcs()
    found = {(round(corner.x * metres, 4), round(corner.y * metres, 4)) for corner in corners}
    assert found == {(x, y) for x in (95.4, 96.6) for y in (200.3, 200.9)}
    drawn = {
        line.get_xdata("TRAYLINE")[0].value: sum(a.distance(b) for a, b in pairwise(line.points())) * metres
        for line in space.query('POLYLINE[layer=="T-CABL-FIBR-TRNK"]')
    }
    trunks = [cable for cable in plan.cables if cable.kind == "trunk"]
    assert drawn == pytest.approx({cable.routes[0]: cable.terms["tray"] for cable in trunks if cable.routes})
    assert drawn


@pytest.mark.skipif(not shutil.which("ogr2ogr"), reason="GDAL is not installed")
def test_gdal_reads_the_dxf(package, tmp_path):
    (tmp_path / "layout.dxf").write_bytes(package(named("a", "b", rack="Zaal 1/É01"))[1]["layout.dxf"])
    command = ["ogr2ogr", "--config", "DXF_ENCODING", "UTF-8", "-f", "GeoJSON", "out.json", "layout.dxf"]
    subprocess.run(command, cwd=tmp_path, check=True)
    features = json.loads((tmp_path / "out.json").read_text())["features"]
    (route,) = [each["geometry"] for each in features if each["properties"]["Layer"] == "T-CABL-FIBR"]
    assert math.dist(*route["coordinates"]) == 10_000
    assert "Zaal 1/É01" in [each["properties"].get("Text") for each in features]


@pytest.mark.parametrize("rotation", [0, 30])
def test_each_sheet_has_a_title_block_and_a_viewport_at_its_stated_scale(package, rotation):
    design = mixed() | {"drawing": {"paper": "A3"}}
    design["floorplan"]["origin"] = {"at": [5000, 700], "rotation": rotation}
    _, files = package(design)
    doc, plotted = drawing(files["layout.dxf"]), text_of(files["drawings.pdf"])
    sheets = [doc.layouts.get(name) for name in doc.layouts.names_in_taborder()[1:]]
    assert len(sheets) == len(plotted) >= 2
    assert pages(files["drawings.pdf"])[0].width == pytest.approx(420 / 25.4 * 72, abs=0.01)
    for sheet, page in zip(sheets, plotted, strict=True):
        words, view = [each.dxf.text for each in sheet.query("TEXT")], sheet.viewports()[-1]
        assert all(each in page for each in words)
        assert f"1:{view.dxf.view_height / view.dxf.height:.0f}" in " ".join(words)
    first = sheets[0].viewports()[-1]
    a01, b01 = (next(e for e in doc.modelspace().query("INSERT") if e.attribs[0].dxf.text == n) for n in ("A01", "B01"))
    a, b = (first.get_transformation_matrix().transform(each.dxf.insert) for each in (a01, b01))
    assert (b - a).normalize().xyz == pytest.approx((0, 1, 0), abs=1e-6)  # the rows lie square on the paper
    left, bottom, right, top = (value for corner in first.clipping_rect() for value in corner)
    assert all(left < each.x < right and bottom < each.y < top for each in (a, b))


def test_everything_used_is_defined_and_table_names_are_legal(package):
    design = named("a", "b", rack="Zaal 1/É01")
    design["links"][0]["fabric"] = "a/b:c*"
    doc = drawing(package(design)[1]["layout.dxf"])
    tables = [each.dxf.name for table in (doc.layers, doc.styles, doc.linetypes, doc.dimstyles) for each in table]
    assert not any(
        re.search(r'[<>/\\":;?*|=`,]', name.lstrip("*")) for name in (*tables, *(e.name for e in doc.blocks))
    )
    for entity in (each for block in doc.blocks for each in block):
        assert entity.dxf.layer in doc.layers
        assert entity.dxf.linetype in doc.linetypes
        assert entity.dxftype() != "TEXT" or entity.dxf.style in doc.styles
    assert "Zaal 1/É01" in [each.get_attrib_text("NAME") for each in doc.modelspace().query("INSERT")]
    assert "Zaal 1/É01" in [each.dxf.text for each in doc.modelspace().query("TEXT")]


def test_dimensions_say_what_they_measure_in_legible_text(package):
    dimensions = drawing(package(mixed())[1]["layout.dxf"]).modelspace().query("DIMENSION")
    assert len(dimensions) >= 4
    for each in dimensions:
        (words,) = (part for part in each.virtual_entities() if part.dxftype() == "MTEXT")
        assert (words.text, words.dxf.char_height) == (
            f"{each.dxf.defpoint2.distance(each.dxf.defpoint3) / 1000:g} m",
            150,
        )
