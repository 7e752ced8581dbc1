"""The hall is cabled once, and each shortfall that is left is put right. Full trays are in check/test_trays.py."""

from collections import Counter

import pytest
from halls import apart, errors, fabric, hall, tray

from trayline.model.errors import InputError
from trayline.pipeline import attempts, plan
from trayline.read.design import read_design


def one_rack(power_kw):
    """Two servers of 10.2 kW and a switch of 0.747 kW. Transceivers in all their cages would add about 0.3 kW."""
    return fabric(hall(1, 1, power_kw=power_kw), 2, "hgx-cx7") | {"placement": "top-of-rack"}


def test_a_rack_with_no_power_for_transceivers_holds_a_plan_that_needs_none(planned):
    made = planned(one_rack(21.2))
    assert (made.modules, errors(made)) == ((), [])


def test_but_not_one_that_needs_them(planned):
    design = one_rack(21.2)
    design["fabrics"]["f"]["media"] = ["SR"]
    with pytest.raises(InputError, match="power"):
        planned(design)


def test_a_hall_with_no_room_for_growth_is_planned_without_it(planned):
    made = planned(fabric(hall(1, 3), 4, rails=2, size_for=16))
    assert [finding.rule for finding in made.findings] == ["growth"]
    assert made.growth.homeless == tuple(f"gpu{n:03}" for n in range(5, 17))


def test_growth_is_not_given_up_for_one_strategy_while_another_has_room_for_it(save, monkeypatch):
    tried, placed = [], attempts.placed
    monkeypatch.setattr(attempts, "placed", lambda job, given: tried.append(given) or placed(job, given))
    design = fabric(hall(1, 6, power_kw=41.3), 8, size_for=12) | {"placement": "auto"}
    assert not plan(read_design(save(design))).growth.homeless
    assert any(each.allowance.is_relaxed for each in tried) and not any(each.growth_dropped for each in tried)


def test_switches_are_spread_out_when_their_panels_overfill_a_rack(planned):
    """Two 2U leaves and one panel are allowed for. But each server's rack takes a trunk of its own, with spare legs."""
    floorplan = hall(3, 8) | {"racks": [{"name": name, "use": "network", "height_u": 5} for name in ("B04", "B05")]}
    keys = {"rails": 2, "tiers": 1, "cabling": "structured", "ports": ["mlx5_0", "mlx5_1"]}
    made = planned(fabric(floorplan, 20, "hgx-cx7", "eth-64x400g-qsfpdd", per_rack=1, **keys))
    assert ({device.rack for device in made.devices if device.role == "leaf"}, errors(made)) == ({"B04", "B05"}, [])


def test_a_link_that_its_panels_put_out_of_reach_takes_the_next_optic(planned):
    """At the least, its cords and trunk come to 50 m. From the panels at U48 they are 2 + 47 + 2."""
    made = planned(apart(40.5, "qm9700", "1/1", cabling="structured"))
    assert (made.links[0].media, errors(made)) == ("DR", [])


def passes(path):
    stages = Counter()
    return plan(read_design(path), lambda stage: stages.update([stage])), stages


def trunks_to_one_end(**rack):
    floorplan = hall(2, 80, **rack)
    floorplan["trays"][-1] |= {"width": 0.3, "filled": "39%"}
    floorplan["trays"].append(tray("FAR", (12, 0), (12, 4), width=0.9, depth=0.15))
    floorplan["racks"] = [{"name": name, "use": "network"} for name in ("B01", "B02")]
    design = fabric(floorplan, 72, per_rack=1, cabling="structured", rails=8)
    design["fabrics"]["f"] |= {tier: {"model": "qm9700", "racks": ["B01-B06"]} for tier in ("leaf", "spine")}
    return design


def test_placement_leaves_room_for_small_trunks_and_the_slack_of_their_cords(save):
    """Each of 72 racks has a small trunk of its own, and those take more of a manager than full ones would."""
    roomy = plan(read_design(save(trunks_to_one_end(max_cables=9000))))
    made, stages = passes(save(trunks_to_one_end()))
    assert roomy.loads["B01"].cords > made.rack["B01"].max_cables
    assert stages["plant"] == 1 and not errors(made)


@pytest.fixture
def cabled_plans(monkeypatch):
    """Each plan that is cabled, with an estimate that is made too low."""
    found, cabled = [], attempts.cabled
    monkeypatch.setattr("trayline.stages.demands.offers.prices._HANGING_CORDS", 0)
    monkeypatch.setattr(attempts, "cabled", lambda *given: found.append(cabled(*given)) or found[-1])
    return found


def moved(before, after):
    return [each for each in before.devices if each.role != "panel" and each != after.device[each.name]]


def test_a_full_rack_is_mended_with_no_server_moved(save, cabled_plans):
    made = plan(read_design(save(trunks_to_one_end())))
    assert [each.rule for each in errors(cabled_plans[0])] == ["rack-cables"] and not errors(made)
    assert {each.role for each in moved(cabled_plans[0], made)} <= {"leaf", "spine"}


def test_in_a_large_hall_only_switches_of_the_full_rack_move(save, cabled_plans, monkeypatch):
    monkeypatch.setattr("trayline.pipeline.attempts._SMALL_LINKS", 100)
    made, stages = passes(save(trunks_to_one_end()))
    (full,) = errors(cabled_plans[0])
    gone = moved(cabled_plans[0], made)
    assert gone and {each.rack for each in gone} <= set(full.subjects) and not errors(made)
    assert {made.device[each.name].rack for each in gone} <= {f"B0{n}" for n in range(1, 7)}
    assert (stages["place"], stages["plant"]) == (1, 2)


def test_a_hall_with_a_full_tray_and_trunks_at_the_edge_of_reach_is_cabled_once(save):
    made, stages = passes(save(trunks_to_one_end(max_cables=9000)))
    assert not errors(made)
    assert {"SR", "DR"} <= {link.media for link in made.links}
    assert {route.trays_from(route.racks[0])[1] for route in made.routes if route.racks[0] < "A05"} == {"X", "FAR"}
    assert stages == dict.fromkeys(["fabric", "place", "route", "plant", "check"], 1)


def test_a_large_hall_is_cabled_once_though_its_trays_are_hopelessly_full(save, monkeypatch):
    monkeypatch.setattr("trayline.pipeline.attempts._SMALL_LINKS", 100)
    floorplan = hall(3, 8, power_kw=50)
    for each in floorplan["trays"]:
        each["filled"] = "39.9%"
    made, stages = passes(save(fabric(floorplan, 64) | {"placement": "auto"}))
    assert [each.rule for each in errors(made)] == ["tray-fill"]
    assert (stages["route"], stages["plant"], stages["check"]) == (1, 1, 1)


@pytest.mark.parametrize(
    ("case", "cost"),
    [("conduit", None), ("splitter-redundancy", None), ("via-paths", None), ("unpriced", 1_283_580), ("yen", None)],
)
def test_the_planners_cases(shared, case, cost):
    made = plan(read_design(shared / f"cases/planner/{case}.yaml"))
    assert not errors(made) and all(link.cables for link in made.links)
    assert cost in (None, made.totals.cost) and not made.totals.unpriced


def long_row(**keys):
    return fabric(hall(1, 130, power_kw=45, bayed=True), 96, per_rack=1, cabling="direct", **keys) | {
        "placement": "end-of-row"
    }


def test_neither_the_currency_nor_a_missing_price_changes_a_placement(planned):
    in_dollars = planned(long_row(media=["SR"]))
    in_yen = planned(long_row(media=["SR"]), currency="JPY", rates={"USD": 150})
    names = "MMS4X00-NM", "MMS4X00-NM-FLT", "MMS4X00-NS", "MMS4X00-NS-FLT", "MMS4X00-NS400"
    unpriced = planned(long_row(media=["SR", "DR"]), modules={name: {"price": None} for name in names})
    assert not errors(in_dollars)
    assert in_yen.devices == in_dollars.devices == unpriced.devices
    assert unpriced.totals.cost == in_dollars.totals.cost


def test_two_cables_may_fill_less_of_a_conduit_than_three(planned):
    """Two of 12 mm are 35% of a bore of 28.7 mm, where 31% is allowed. One is 17%."""
    design = apart(10, "qm8700", media="AOC")
    design["links"].append({"a": "a:2", "b": "b:2", "media": "AOC"})
    round_about = tray("R", (0, 0.3), (0, 4), (10, 4), (10, 0.3), height=3.2)
    design["floorplan"]["trays"] = [tray("C", (0, 0), (10, 0), diameter=0.0287), round_about]
    made = planned(design, cables={"MFS1S00-H": {"diameter_mm": 12}})
    assert (sorted(route.trays[0] for route in made.routes), errors(made)) == (["C", "R"], [])


@pytest.mark.parametrize(("count", "per_rack"), [(6, 3), (10, 5), (70, 7)])
def test_a_redundant_splitter_from_a_trunk_keeps_to_one_rack(planned, count, per_rack):
    keys = {"speed": "25G", "uplinks": {"speed": "100G"}, "redundancy": "racks", "cabling": "structured"}
    made = planned(
        fabric(hall(1, 12), count, "server-2x25g", "sn2700", per_rack, **keys) | {"placement": "top-of-rack"}
    )
    splitters = [each for each in made.cables if made.catalog.cables[each.part].splits]
    assert splitters and not errors(made)
    assert all(len({made.device[end.device].rack for end in each.ends_at("b")}) == 1 for each in splitters)


@pytest.mark.parametrize("room", [1.01, 1.04, 1.1])
def test_rounding_lengths_up_never_overfills_a_tray(planned, room):
    """One tray, with a little more room than the cables take at their own lengths."""
    design = fabric(hall(1, 40), 32, per_rack=1, cabling="direct", media=["SR"]) | {"placement": "end-of-row"}
    exact = planned(design | {"rules": {"max_lengths": 100}})
    rounded = planned(design | {"rules": {"max_lengths": 2, "max_excess": 50}})
    assert rounded.trays[0].fill > exact.trays[0].fill * room
    fill = f"{exact.trays[0].fill * room * 100:.3f}%"
    made = planned(design | {"rules": {"max_lengths": 2, "max_excess": 50, "tray_fill": fill}})
    assert not errors(made) and "lengths" in {each.rule for each in made.findings}


def test_a_cheaper_placement_that_a_tray_rules_out_is_named(planned):
    def with_cross_tray(width):
        floorplan = hall(2, 4, bayed=True)
        floorplan["rows"][1]["use"] = "network"
        floorplan["trays"][-1] |= {"width": width, "depth": 0.05}
        return planned(fabric(floorplan, 16, rails=2, oversubscription="3:1") | {"placement": "auto"})

    wide, narrow = map(with_cross_tray, (0.6, 0.04))
    saving = 1 - wide.totals.cost / narrow.totals.cost
    assert not errors(narrow) and narrow.placement.endswith(f"another costs {saving:.0%} less, but overfills X")
    assert "another" not in wide.placement


@pytest.mark.parametrize("has_idle_tray", [False, True])
def test_a_huge_hall_tries_another_placement_only_if_a_tray_beside_the_full_one_has_room(
    save, monkeypatch, has_idle_tray
):
    """The idle tray runs beside the cross tray, but takes no fibre."""
    monkeypatch.setattr("trayline.pipeline.attempts._SMALL_LINKS", 10)
    monkeypatch.setattr("trayline.pipeline.attempts._HUGE_LINKS", 10)
    floorplan = hall(2, 4, bayed=True)
    floorplan["rows"][1]["use"] = "network"
    floorplan["trays"][-1] |= {"width": 0.03, "depth": 0.05}
    floorplan["trays"] += [tray("IDLE", (-1, 0), (-1, 4), carries=["copper"])] * has_idle_tray
    _, stages = passes(save(fabric(floorplan, 16, rails=2, oversubscription="3:1") | {"placement": "auto"}))
    assert (stages["route"] > 1) == has_idle_tray


def small_servers(floorplan, count, per_rack, **keys):
    keys = {"protocol": "ethernet", "speed": "25G", "leaf": "sn2410", "spine": "sn2700"} | keys
    return {
        "floorplan": floorplan,
        "servers": {"s": {"model": "server-2x25g", "count": count, "per_rack": per_rack}},
        "fabrics": {"f": {"servers": "s", "uplinks": {"speed": "100G"}} | keys},
    }


def test_auto_is_no_dearer_than_a_strategy_whose_racks_only_seem_too_full(planned):
    design = small_servers(hall(2, 4, bayed=True), 48, 16, oversubscription="3:1", cabling="structured")
    fullest = max(load.cords for load in planned(design | {"placement": "top-of-rack"}).loads.values())
    design["floorplan"]["rack"]["max_cables"] = round(fullest) + 2
    auto, fixed = (planned(design | {"placement": each}) for each in ("auto", "top-of-rack"))
    assert not errors(fixed) and auto.totals.cost <= fixed.totals.cost


def test_a_rack_with_no_room_for_copper_gets_optics(planned):
    """Sixteen links take 16 cords of room as fibre, and more than 30 as splitters of 8 mm."""
    design = fabric(hall(1, 1, max_cables=30), 2, "hgx-cx7", rails=1)
    design["devices"] = [{"name": "f-leaf01", "rack": "A01", "u": 20}]
    made = planned(design)
    assert ({link.media for link in made.links}, errors(made)) == ({"SR"}, [])
    design["floorplan"]["rack"]["max_cables"] = 100
    assert {link.media for link in planned(design).links} == {"DAC"}


def test_each_room_gets_a_leaf_where_no_tray_takes_copper_between_them(planned, save):
    floorplan = hall(2, 5, bayed=True)
    floorplan["trays"][-1]["carries"] = ["fiber"]
    floorplan["rooms"] = [
        {"name": name, "outline": [[-3, y], [5, y], [5, y + 4], [-3, y + 4]]} for name, y in (("S", -2), ("N", 2))
    ]
    design = small_servers(floorplan, 60, 8, ports="bmc", speed="1G", leaf="sn2201")
    made = planned(design)
    served = Counter(link.b.device for link in made.links if link.media == "CAT6")
    assert (sorted(served.values()), errors(made)) == ([20, 40], [])
    assert not plan(read_design(save(design)), issued=made).change.tasks


def test_a_leaf_that_peer_links_add_can_be_given_its_place(planned):
    """Four leaves would do, but for the cages that the peer links take."""
    design = small_servers(hall(2, 5), 180, 30, leaf="sn3700c", oversubscription="3:1", rails=2, peer_links=2)
    made = planned(design | {"placement": "middle-of-row", "devices": [{"name": "f-leaf05", "rack": "B05", "u": 40}]})
    assert made.device["f-leaf05"].address == "B05-40"


def test_structured_copper_is_told_to_be_direct(planned):
    design = small_servers(hall(1, 4), 40, 20, ports="bmc", speed="1G", leaf="sn2201", cabling="structured")
    (error,) = errors(planned(design))
    assert error.message.startswith("Only CAT6 could serve") and "`cabling: direct`" in error.fix


@pytest.mark.parametrize("trays_apart", [0.4, 0.8])
def test_trunks_that_fit_two_tiers_of_tray_only_at_their_own_lengths_are_routed(planned, trays_apart):
    """Every trunk must leave the lower tray, and the upper has 5% more room than they took when it was alone."""
    floorplan = hall(1, 12)
    floorplan["trays"][0]["height"] = 2.6 + trays_apart
    design = fabric(floorplan, 24, per_rack=3, cabling="structured") | {"placement": "end-of-row"}
    alone = planned(design | {"rules": {"max_lengths": 100}})
    floorplan["trays"][0]["filled"] = f"{40 - alone.trays[0].fill * 105:.3f}%"
    floorplan["trays"].append(tray("LOW", (-2, 0), (7.2, 0), height=2.6, filled="40%"))
    assert not errors(planned(design | {"rules": {"max_lengths": 2, "max_excess": 20}}))


def with_a_fault(kind):
    design = fabric(hall(3, 8, power_kw=50), 80) | {"placement": "auto"}
    if kind == "reach":
        design["devices"] = [{"name": rack, "model": "qm9700", "rack": rack, "u": 40} for rack in ("A01", "C08")]
        design["links"] = [{"a": "A01:1/1", "b": "C08:1/1", "speed": "400G", "media": "DAC"}]
    if kind == "rack-cables":
        design["floorplan"]["racks"] = [{"name": "MDA", "at": [-1, 0], "use": "passive", "max_cables": 100}]
        design["fabrics"]["f"]["uplinks"] = {"via": ["MDA"]}
    for each in design["floorplan"]["trays"]:
        each |= {"tray-clash": {"height": 2}, "tray-fill": {"filled": "39.9%"}}.get(kind, {})
    return design


@pytest.mark.parametrize(("rule", "most"), [("reach", 2), ("tray-clash", 4), ("tray-fill", 3), ("rack-cables", 6)])
def test_a_small_hall_is_not_cabled_every_way_for_a_fault_that_no_placement_mends(save, rule, most):
    made, stages = passes(save(with_a_fault(rule)))
    assert {each.rule for each in errors(made)} == {rule}
    assert stages["plant"] <= most
