"""Redundant fabrics, and what each failure takes with it. Connectivity is worked out again here with networkx."""

import json
import random
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import networkx as nx
import pytest
from halls import errors, fabric, hall, sample, tray
from papers import rows, text_of
from shapely import LineString, Point

from trayline.analysis.impact import impact
from trayline.check import checked
from trayline.model.errors import InputError
from trayline.pipeline import plan
from trayline.read.design import read_design
from trayline.stages.route.propose import with_second_tier, with_trays
from trayline.write import render


def dual_homed(floorplan, count=24, **keys):
    keys = {"speed": "25G", "spine": "sn2700", "uplinks": {"speed": "100G"}, "servers_per_leaf": 12} | keys
    return fabric(floorplan, count, "server-2x25g", "sn2410", per_rack=6, **keys)


def ring():
    floorplan = hall(2, 6)
    return floorplan | {"trays": [*floorplan["trays"], tray("Y", (3.6, 0), (3.6, 4))]}


def two_tiers(**side):
    floorplan = hall(2, 6)
    upper = [each | {"name": each["name"] + "2", "height": 3.2} | side for each in floorplan["trays"]]
    return floorplan | {"trays": [*floorplan["trays"], *upper]}


def lost_with(made, each):
    """The links that a failure takes, found from the plan's own records."""
    middle = each.stretch and [(a + b) / 2 for a, b in zip(*each.stretch, strict=True)]
    order, lost = list(made.rack), set()
    for link in made.links:
        for cable in (made.cable[name] for name in link.cables):
            ends = [
                e for e in cable.ends if len(cable.ends) == 2 or e.back or e.device in (link.a.device, link.b.device)
            ]
            racks = {made.device[end.device].rack for end in ends}
            routes = [made.route[name] for name in cable.routes if set(made.route[name].racks) == racks]
            if not routes:
                places = sorted(map(order.index, racks))
                racks = set(order[places[0] : places[-1] + 1])
            steps = [
                step
                for e in routes
                for name, step in zip(e.trays, pairwise(e.points), strict=True)
                if name == each.name
            ]
            on_it = middle and any(LineString(step).distance(Point(middle)) < 1e-3 for step in steps)
            if on_it or (not middle and each.name in {cable.id, *racks, *(end.device for end in ends)}):
                lost.add(link.id)
    return lost


def cut_by(made, lost, name, rack):
    links = [(e.a.device, e.b.device) for e in made.links if e.fabric == name and e.id not in lost]
    servers = {e.a.device for e in made.links if e.fabric == name and made.device[e.a.device].role == "server"}
    switches = nx.Graph(pair for pair in links if pair[0] not in servers)
    switches.add_nodes_from(b for _, b in links)
    parts = [{a for a, b in links if a in servers and b in part} for part in nx.connected_components(switches)]
    most = max(map(len, parts), default=0)
    here = {each for each in servers if made.device[each].rack != rack}
    return [here - part for part in parts if len(part) == most] or [here]


def assert_nothing_cuts(made, name="f", kinds=("switch", "rack", "trunk", "panel", "tray")):
    assert not errors(made)
    found = [each for each in impact(made) if each.fabric == name and each.kind in kinds]
    assert found and all(cut_by(made, lost_with(made, each), name, each.name)[0] == set() for each in found)


@pytest.mark.parametrize("seed", sample(range(12), range(4)))
def test_impact_agrees_with_losing_each_thing_by_brute_force(planned, seed):
    chance = random.Random(seed)
    floorplan = chance.choice([hall(2, 6, bayed=True), ring(), two_tiers()])
    keys = {"cabling": chance.choice(["auto", "structured"]), "leaf": chance.choice(["sn2410", "sn2700"])}
    keys |= {"redundancy": chance.choice(["none", "racks", "paths"]), "rails": 2}
    design = dual_homed(
        floorplan, chance.randint(8, 30), **keys | ({"cabling": "auto"} if keys["leaf"] == "sn2700" else {})
    )
    made = planned(design | {"placement": chance.choice(["central", "end-of-row", "auto"])})
    found = impact(made)
    assert {each.name for each in found if each.kind == "switch"} == {e.name for e in made.devices if "f-" in e.name}
    assert {each.name for each in found if each.kind == "tray"} == {name for e in made.routes for name in e.trays}
    for each in found:
        lost = lost_with(made, each)
        assert each.links == len(lost), each
        assert set(each.cut) in cut_by(made, lost, "f", each.name), each


@pytest.mark.parametrize("cabling", ["auto", "structured"])
@pytest.mark.parametrize(
    "floorplan", [ring(), two_tiers(), hall(2, 6) | {"trays": []}], ids=["ring", "tiers", "proposed"]
)
def test_with_redundant_paths_nothing_cuts_a_server_off(planned, floorplan, cabling):
    made = planned(dual_homed(floorplan, redundancy="paths", cabling=cabling) | {"placement": "auto"})
    assert_nothing_cuts(made)
    assert len({device.rack for device in made.devices if device.role == "spine"}) == 2


def test_proposed_trays_are_named_for_their_side_unless_they_were_issued(planned, save):
    design = dual_homed(hall(2, 6) | {"trays": []}, redundancy="paths")
    sided = planned(design)
    assert {(each.name[-5:], each.side) for each in sided.trays} == {("sideA", "A"), ("sideB", "B")}
    issued = [replace(each, name=each.name.replace("-sideA", "").replace("-sideB", "-B")) for each in sided.trays]
    again = with_second_tier(with_trays(read_design(save(design)).floorplan, issued), issued)
    assert {each.name for each in again.trays} >= {each.name for each in issued}


def test_each_side_keeps_to_its_trays_and_managers(planned):
    made = planned(sided("B", "A"))
    taken = {
        (e.side, name.endswith("2")) for e in made.cables if e.side for at in e.routes for name in made.route[at].trays
    }
    assert taken == {("A", True), ("B", False)}
    first, second = (made.cable[link.cables[0]] for link in made.links[:2])
    assert (first.side, second.side) == ("A", "B")
    offsets = [made.catalog.models["server-2x25g"].cage[link.a.cage].offset for link in made.links[:2]]
    across = [each.terms["a_across" if each.ends[0].device == "gpu001" else "b_across"] for each in (first, second)]
    assert across == pytest.approx([0.3 - offsets[0], 0.3 + offsets[1]])  # from the rear, side A is on the right


def test_one_way_is_one_error_that_names_the_stretch(planned):
    (finding,) = errors(planned(dual_homed(hall(2, 6), redundancy="paths")))
    assert finding.rule == "redundancy"
    assert "the loss of tray T" in finding.message and ") m to (" in finding.message
    assert "Add a second route" in finding.fix


def test_redundant_racks_need_no_second_tray_and_pass_through_no_third_rack(planned):
    assert_nothing_cuts(planned(dual_homed(hall(2, 6, bayed=True), redundancy="racks")), kinds=("switch", "rack"))


def test_the_check_sees_a_pair_put_in_one_rack(planned):
    made = planned(dual_homed(ring(), redundancy="racks"))
    moved = [replace(e, rack=made.device["f-leaf01"].rack, u=30) if e.name == "f-leaf02" else e for e in made.devices]
    (finding,) = (each for each in checked(replace(made, devices=tuple(moved))).findings if each.rule == "redundancy")
    assert f"the loss of rack {made.device['f-leaf01'].rack} cuts off 12 servers" in finding.message


def test_a_pair_may_stand_in_the_rack_of_all_its_servers(planned):
    made = planned(dual_homed(two_tiers(), 12, redundancy="paths", servers_per_leaf=6) | {"placement": "top-of-rack"})
    assert_nothing_cuts(made)
    assert made.device["f-leaf01"].rack == made.device["f-leaf02"].rack == made.device["gpu001"].rack


def test_two_links_in_one_transceiver_are_not_redundant(planned):
    design = fabric(ring(), 4, ports=["mlx5_0", "mlx5_5"], redundancy="racks")
    assert "use the same cage" in errors(planned(design))[0].message


def test_dual_homed_servers_that_ask_for_nothing_get_one_warning(planned):
    (finding,) = planned(dual_homed(hall(2, 6))).findings
    assert (finding.rule, finding.severity) == ("redundancy", "warning")


@pytest.mark.parametrize(
    ("keys", "fix"), [({"rails": 1}, "rails: 2"), ({"spine": {"model": "sn2700", "count": 1}}, "count: 2")]
)
def test_one_rail_or_one_spine_cannot_be_redundant(planned, keys, fix):
    with pytest.raises(InputError, match=fix):
        planned(dual_homed(ring(), redundancy="racks", **keys))


def test_peer_links_take_the_last_ports_and_survive_a_revision(planned, save):
    design = dual_homed(two_tiers(), redundancy="paths", peer_links=2)
    made = planned(design)
    peers = [(str(link.a), str(link.b)) for link in made.links if "leaf" in link.a.device and "leaf" in link.b.device]
    assert peers == [(f"f-leaf0{n}:swp{port}", f"f-leaf0{n + 1}:swp{port}") for n in (1, 3) for port in (55, 56)]
    design["servers"]["gpu"]["count"] = 30
    grown = plan(read_design(save(design)), issued=made)
    assert_nothing_cuts(grown)
    assert {task.action for task in grown.change.tasks} == {"pull"}


def test_dual_homed_storage_beside_a_rail_fabric(planned):
    design = fabric(two_tiers(), 12, rails=8)
    design["fabrics"]["sto"] = design["fabrics"]["f"] | {"ports": "storage", "rails": 2, "redundancy": "paths"}
    assert_nothing_cuts(planned(design | {"placement": "auto"}), "sto")


def test_the_command_and_the_paper(save, run, tmp_path):
    design = save(dual_homed(two_tiers(), redundancy="paths"))
    run("plan", design, "-o", tmp_path / "out", "--only", "plan")
    path = tmp_path / "out/plan.json"
    (spine,) = json.loads(run("impact", path, "F-SPINE01", "--json")[1])
    assert (spine["cut"], set(spine["uplinks_left"].values())) == ([], {0.5})
    (pair,) = json.loads(run("impact", path, "f-leaf01", "f-leaf02", "--json")[1])
    assert pair["cut"] == [f"gpu{n:03}" for n in range(1, 13)]
    assert "0 cut servers off" in run("impact", path)[1]
    assert run("impact", path, "f-leaf9")[0] == 2
    files = render(plan(read_design(design)), ["labels", "cutsheets", "drawings"]).files
    marks = Counter(mark for row in rows(files["labels.csv"]) for mark in ("SIDE A", "SIDE B") if mark in str(row))
    assert marks["SIDE A"] == marks["SIDE B"] >= 48
    sheets = " ".join(text_of(files["cutsheets.pdf"]))
    assert all(words in sheets for words in ("SIDE A: managers on your right at the rear", "0 losses would cut"))
    assert "SIDE B: managers on your left at the rear" in sheets
    assert "side A" in " ".join(text_of(files["drawings.pdf"]))


def test_the_reference_design(shared, save):
    text = (shared / "cases/designs/redundant.yaml").read_text(encoding="utf-8")
    assert_nothing_cuts(plan(read_design(save(text))), "front")
    one_tier = "\n".join(
        line for line in text.splitlines() if not any(f"name: {e}," in line for e in ("TA2", "TB2", "XE"))
    )
    assert [each.rule for each in errors(plan(read_design(save(one_tier))))] == ["redundancy"]


def sided(lower, upper):
    floorplan = two_tiers(side=upper)
    floorplan["trays"][:3] = [each | {"side": lower} for each in floorplan["trays"][:3]]
    return dual_homed(floorplan, 12, redundancy="paths")


def test_a_cable_in_the_other_sides_tray_is_an_error_that_a_revision_mends(planned, save):
    old, design = planned(sided("A", "B")), read_design(save(sided("B", "A")))
    assert "which is for side" in errors(checked(replace(old, trays=design.floorplan.trays)))[0].message
    new = plan(design, issued=old)
    assert new.change.tasks and not errors(new)


def test_only_the_side_that_has_no_way_of_its_own_is_blamed(planned):
    design = sided("A", "B")
    design["floorplan"]["trays"][2]["side"] = "B"
    design["floorplan"]["racks"] = [{"name": name, "use": "network"} for name in ("B01", "B02")]
    design["fabrics"]["f"]["leaf"] = {"model": "sn2410", "racks": ["B01", "B02"]}
    made = planned(design)
    side_of = {tray.name: tray.side for tray in made.trays}
    astray = {e.side for e in made.cables for r in e.routes for t in made.route[r].trays if side_of[t] != e.side}
    assert astray == {"A"} and errors(made)


def test_removing_redundancy_lays_nothing_again(planned, save):
    design = sided("A", "B")
    design["fabrics"]["f"]["oversubscription"] = 0.75
    old = planned(design)
    design["fabrics"]["f"] |= {"redundancy": "none", "tiers": 2}
    assert plan(read_design(save(design)), issued=old).change.tasks == ()


def test_three_tiers_have_two_of_each(planned):
    assert_nothing_cuts(planned(dual_homed(two_tiers(), redundancy="paths", tiers=3)))


def test_a_tray_that_is_drawn_twice_is_one_way(planned):
    assert "the loss of tray" in errors(planned(dual_homed(two_tiers(height=2.8), redundancy="paths")))[0].message


def test_the_sides_share_out_the_trays_again_where_one_overfills_and_the_other_holds_its_detours(planned):
    floorplan = hall(2, 12) | {"trays": []}
    paths = {"TA": ((-1, 0), (7.6, 0)), "TB": ((-1, 4), (7.6, 4)), "W": ((-1, 0), (-1, 4)), "E": ((7.6, 0), (7.6, 4))}
    for tier, height in (("", 2.7), ("2", 3.1)):
        floorplan["trays"] += [tray(name + tier, *path, height=height) for name, path in paths.items()]
    floorplan["trays"][2]["filled"] = "39%"
    design = fabric(floorplan, 16, redundancy="paths", cabling="direct")
    design["servers"]["gpu"]["racks"] = ["A01-A04"]
    design["fabrics"]["f"]["leaf"] = {"model": "qm9700", "racks": ["A05-A06"]}
    design["fabrics"]["f"]["spine"] = {"model": "qm9700", "racks": ["B06-B07"]}
    assert_nothing_cuts(planned(design))


def test_the_sides_do_not_share_a_tray_to_relieve_the_only_other(planned):
    """Side B's spine stands among servers, so their links and its uplinks go between the same two racks."""
    floorplan = two_tiers()
    floorplan["trays"][3]["max_kg_m"] = 0.01
    design = dual_homed(floorplan, 12, redundancy="paths")
    design["fabrics"]["f"]["leaf"] = {"model": "sn2410", "racks": ["B01", "B02"]}
    design["fabrics"]["f"]["spine"] = {"model": "sn2700", "racks": ["A01", "A02"]}
    assert [each.rule for each in errors(planned(design))] == ["tray-weight"]


def test_a_fabric_of_several_planes_has_one_finding_for_one_cause(planned):
    design = fabric(hall(2, 8), 8, "hgx-cx8", "sn5610", speed="800G", planes=2, redundancy="racks")
    design["devices"] = [{"name": "host", "model": "hgx-cx8", "role": "server"}]
    design["fabrics"]["f"]["attach"] = {"devices": "host", "port": "mlx5_0"}
    assert [each.rule for each in errors(planned(design))] == ["redundancy"]
