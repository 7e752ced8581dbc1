"""Racks that ship whole, and the port names of current switches."""

from collections import Counter

import pytest
from halls import errors, hall

from trayline.model.errors import InputError
from trayline.pipeline import plan
from trayline.read.catalog import read_catalog
from trayline.read.design import read_design


def whole(count=2, **keys):
    floorplan = hall(2, 4, power_kw=150)
    compute = {
        "servers": "nvl",
        "protocol": "ethernet",
        "speed": "800G",
        "planes": 2,
        "leaf": "sn5610",
        "spine": "sn5610",
    }
    oob = {"servers": "nvl", "ports": "bmc", "protocol": "ethernet", "speed": "1G", "leaf": "sn2201", "spine": "sn2700"}
    fabrics = {"compute": compute | keys, "oob": oob | {"uplinks": {"speed": "100G"}}}
    servers = {"nvl": {"model": "gb300-nvl72", "count": count}}
    return {"floorplan": floorplan, "placement": "middle-of-row", "servers": servers, "fabrics": fabrics}


SHIPPED = {"gb300-tray": 18, "nvlink-tray": 9, "power-shelf": 8, "sn2201": 2}


def test_the_nvl72_case(shared):
    made = plan(read_design(shared / "cases/designs/nvl72.yaml"))
    assert not errors(made)
    assert all(Counter(each.model for each in made.devices_in[f"A0{n}"]) == SHIPPED for n in range(1, 9))
    ends = [link.a for link in made.links if link.fabric == "compute" and made.device[link.a.device].role == "server"]
    assert len(ends) == 1152
    assert {made.device[e.device].face(made.catalog.models["gb300-tray"].cage[e.cage].face) for e in ends} == {"front"}


def test_a_whole_rack_is_managed_by_its_own_switches_which_are_not_ordered(planned):
    made = planned(whole())
    assert not errors(made)
    managed = [link for link in made.links if link.speed_gbps == 1]
    assert len(managed) == 2 * (18 + 9)
    assert all(made.device[link.a.device].rack == made.device[link.b.device].rack for link in managed)
    assert "sn2201" not in {line.part for line in made.bom}
    assert made.loads["A01"].weight_kg == pytest.approx(1500, abs=1)


def test_whole_racks_grow_a_rack_at_a_time(save):
    design = whole(1, size_for=2)
    design["fabrics"]["oob"]["size_for"] = 2
    before = plan(read_design(save(design)))
    assert (before.devices_in["A02"], errors(before)) == ([], [])
    design["servers"]["nvl"]["count"] = 2
    after = plan(read_design(save(design)), issued=before)
    assert Counter(each.model for each in after.devices_in["A02"]) == SHIPPED
    assert ({task.action for task in after.change.tasks}, errors(after)) == ({"pull"}, [])


def test_a_new_whole_rack_does_not_turn_out_built_switches(save):
    design = whole(1)
    before = plan(read_design(save(design)))
    assert before.devices_in["A02"]
    design["servers"]["nvl"]["count"] = 2
    with pytest.raises(InputError, match=r"(?s)a new gb300-nvl72 would stand in A02.*the empty racks are .*B04"):
        plan(read_design(save(design)), issued=before)
    design["servers"]["nvl"]["racks"] = ["A01", "B04"]
    after = plan(read_design(save(design)), issued=before)
    assert all(after.device[each.name].rack == each.rack for each in before.devices)


def test_a_whole_rack_reaches_its_trunks_by_cords(planned):
    made = planned(whole(1, cabling="structured"))
    assert not errors(made)
    assert Counter(each.model for each in made.devices_in["A01"]) == SHIPPED
    assert [made.cable[name].kind for name in made.links[0].cables][:3] == ["patch", "trunk", "patch"]
    design = whole(1, downlinks={"via": ["A04"]})
    design["floorplan"]["racks"] = [{"name": "A04", "use": "passive"}]
    made = planned(design)
    assert not errors(made)
    assert Counter(each.model for each in made.devices_in["A01"]) == SHIPPED
    assert {made.device[end.device].rack for end in made.cable[made.links[0].cables[0]].ends} == {"A01", "A04"}


def test_a_whole_rack_whose_via_is_its_leafs_rack_has_a_trunk_to_it(planned):
    design = whole(1, downlinks={"via": ["B04"]}, leaf={"model": "sn5610", "racks": ["B04"]})
    design["floorplan"]["racks"] = [{"name": "B04", "use": "network"}]
    made = planned(design)
    assert ([made.cable[name].kind for name in made.links[0].cables], errors(made)) == (["patch", "trunk", "patch"], [])


def test_a_whole_racks_panels_pass_over_a_rack_whose_managers_would_be_too_full(planned):
    """The whole rack's 144 links would bring the nearest rack with free units over 100 cables."""
    design = whole(1, cabling="structured", leaf={"model": "sn5610", "racks": ["B04"]})
    panel_racks = []
    for most in (1000, 100):
        design["floorplan"]["racks"] = [{"name": "A02", "use": "passive", "max_cables": most}]
        made = planned(design)
        assert not errors(made)
        panel_racks.append(made.device[made.cable[made.links[0].cables[0]].ends[1].device].rack)
    assert panel_racks[0] == "A02" != panel_racks[1]


@pytest.mark.parametrize(
    ("model", "gbps", "names"),
    [
        ("ds5000", 200, ["Ethernet48", "Ethernet50", "Ethernet52", "Ethernet54"]),
        ("7060x6-64pe", 400, ["Ethernet7/1", "Ethernet7/5"]),
        ("qfx5240-64od", 400, ["et-0/0/7:0", "et-0/0/7:1"]),
        ("n9364e-sg2-o", 400, ["Ethernet1/7/1", "Ethernet1/7/2"]),
        ("sn6810-ld", 800, ["etp7"]),
        ("q3200", 800, ["swA7p1", "swA7p2"]),
    ],
)
def test_cage_7_has_its_makers_port_names(model, gbps, names):
    ports = [each for each in read_catalog()[0].models[model].ports if (each.cage, each.gbps) == ("7", gbps)]
    assert [each.name for each in ports if each.shares == len(names)] == names
