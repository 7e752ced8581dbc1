"""What is handed over to NetBox, PTM and NVIDIA's cable validation, and our readers reading it back."""

import io
from collections import Counter

import openpyxl
import pytest
from halls import fabric, hall, mixed, named
from papers import rows

from trayline.read.links import read_wiring
from trayline.write import render

LISTS = ("links.csv", "exports/topology.dot", "exports/p2p.xlsx", "exports/netbox-10-cables.csv")
DESIGNS = {
    "splitters and trunks": mixed(),
    "twin-port copper": fabric(hall(1, 4, bayed=True), 6, rails=1),
    "cassettes": fabric(hall(2, 4), 4, "hgx-bf3", "sn5600", tiers=2, rails=2, media=["FR", "DR"], cabling="structured"),
    "two cords a link": fabric(
        hall(2, 4), 2, "hgx-bf3", "sn5600", tiers=2, rails=1, uplinks={"speed": "800G", "cabling": "structured"}
    ),
    "odd names": named('=a "1"\\', "É, <b>;--"),
}


def exported(plan):
    return render(plan, ["exports", "tables"]).files


@pytest.mark.parametrize("design", DESIGNS)
def test_our_exports_read_back_as_the_same_links(planned, tmp_path, design):
    plan = planned(DESIGNS[design])
    files = exported(plan)
    wanted = Counter(frozenset((end.device, end.port) for end in (link.a, link.b)) for link in plan.links)
    for name in LISTS:
        (path := tmp_path / name.rpartition("/")[2]).write_bytes(files[name])
        found = Counter(frozenset((tip.device, tip.port) for tip in edge[:2]) for edge in read_wiring(path).edges)
        assert found == wanted, name


@pytest.mark.parametrize("design", DESIGNS)
def test_netbox_files_refer_only_to_what_is_imported_before_them(planned, design):
    plan = planned(DESIGNS[design])
    tables = {name[18:-4]: rows(data) for name, data in sorted(exported(plan).items()) if "netbox" in name}
    order = "sites manufacturers device-roles racks device-types devices interfaces rear-ports front-ports cables"
    assert list(tables) == [name for name in order.split() if name in tables]

    def known(table, *columns):
        found = [tuple(row[column] for column in columns) for row in tables.get(table, ())]
        assert len(found) == len(set(found))
        return set(found)

    for row in tables["devices"]:
        assert (row["site"], row["rack"]) in known("racks", "site", "name")
        assert (row["manufacturer"], row["device_type"]) in known("device-types", "manufacturer", "model")
        assert (row["role"],) in known("device-roles", "name")
    kinds = {"dcim.interface": "interfaces", "dcim.frontport": "front-ports", "dcim.rearport": "rear-ports"}
    ports = {(kind, *port) for kind, table in kinds.items() for port in known(table, "device", "name")}
    used = [
        tuple(row[f"side_{e}_{key}"] for key in ("type", "device", "name")) for row in tables["cables"] for e in "ab"
    ]
    assert len(used) == len(set(used))
    assert set(used) <= ports
    assert {(device,) for _, device, _ in ports} <= known("devices", "name")
    assert {row["type"] for row in tables["cables"]} <= {"dac-passive", "dac-active", "aoc", "mmf-om4", "smf-os2"}
    assert all(row["label"] in plan.cable and float(row["length"]) > 0 for row in tables["cables"])


@pytest.mark.parametrize("design", ["splitters and trunks", "twin-port copper"])
def test_the_legs_of_one_cable_are_rows_with_one_label(planned, design):
    plan = planned(DESIGNS[design])
    labels = Counter(row["label"] for row in rows(exported(plan)[LISTS[3]]))
    copper = {each.id: len(plan.links_on[each.id]) for each in plan.cables if each.kind in ("dac", "acc")}
    assert 2 in copper.values()
    assert {name: labels[name] for name in copper} == copper


def test_the_validation_workbook_has_nvidias_sheets_and_columns(planned):
    book = openpyxl.load_workbook(io.BytesIO(exported(planned(mixed()))[LISTS[2]]))
    assert book.sheetnames == ["Links", "Nodes", "DC Floor Layout", "Server Profile"]
    head, first = (row[:5] for row in book["Links"].iter_rows(max_row=2, values_only=True))
    assert head == ("A-Node", "A-Port", "Z-Node", "Z-Port", "Protocol")
    assert first == ("gpu001", "mlx5_0", "f-leaf01", "1/1/1", "ib")
