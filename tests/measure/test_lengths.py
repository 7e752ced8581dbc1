"""Lengths against sums worked by hand. Racks are 0.6 x 1.2 x 2.3 m; halls.py gives the ports' places."""

import math

import pytest
from halls import apart, errors, hall, pair, tray

# From cage 1 at U41 to a tray over the rack's centre: across, up to the roof, up to the tray, sideways and forwards.
UP = 0.1 + (2.3 - 1.898) + 0.5 + (0.3 + 0.6)

RISER = hall() | {
    "racks": [{"name": "Z", "at": [12, 0]}],
    "trays": [tray("T", (0, 0), (4, 0)), tray("R", (4, 0, 2.8), (4, 0, 5.8), (10, 0, 5.8), (10, 0, 2.8), (12, 0, 2.8))],
}
UNDER = hall() | {"trays": [tray("U", (0, 0), (5, 0), height=-0.4)]}
BEHIND = hall() | {"trays": [tray("T", (0, 1), (5, 1))]}
BLOCKED = hall(bayed=True) | {"racks": [{"name": "A02", "use": "blocked"}]}

CASES = {  # floorplan, the ends, then the length as laid, needed and ordered, and the medium
    "same rack": (hall(), ("A01", 41, 1), ("A01", 21, 1), 0.1 + 0.889 + 0.1, 1.343, 1.5, "DAC"),
    "same rack, other side": (hall(), ("A01", 41, 1), ("A01", 21, 2), 0.1 + 0.889 + 0.4, 1.658, 2, "DAC"),
    "front to back": (hall(), ("A01", 41, 3), ("A01", 21, 1), 0.1 + 0.889 + 1.2 + 0.1, 3.403, 5, "SR"),
    "bayed neighbour": (hall(bayed=True), ("A01", 41, 1), ("A02", 41, 2), 0.1 + 0.2, 0.515, 1, "DAC"),
    "bayed, three along": (hall(bayed=True), ("A01", 41, 1), ("A04", 21, 1), 0.1 + 0.889 + 1.2 + 0.5, 3.823, 5, "SR"),
    "bayed, ports on the far sides": (hall(bayed=True), ("A01", 41, 2), ("A02", 41, 1), 0.4 + 0.5, 1.145, 1.5, "DAC"),
    "bayed, four along": (hall(bayed=True), ("A01", 41, 1), ("A05", 41, 1), UP + 2.4 + UP, 7.514, 10, "SR"),
    "bayed, past a blocked rack": (BLOCKED, ("A01", 41, 1), ("A03", 41, 1), UP + 1.2 + UP, 6.254, 7, "SR"),
    "neighbour with sides": (hall(), ("A01", 41, 1), ("A02", 41, 1), UP + 0.6 + UP, 5.624, 7, "SR"),
    "same row": (hall(), ("A01", 41, 1), ("A05", 1, 2), UP + 2.4 + 0.9 + 0.5 + 2.18 + 0.2, 9.486, 10, "SR"),
    "across rows": (hall(2), ("A02", 41, 1), ("B03", 41, 1), UP + 2.6 + 4 + 3.2 + UP, 15.284, 20, "AOC"),
    "up a riser": (RISER, ("A01", 41, 1), ("Z", 41, 1), UP + 4 + 3 + 6 + 3 + 2 + UP, 23.894, 25, "SR"),
    "underfloor": (UNDER, ("A01", 1, 1), ("A03", 21, 1), 2 * (0.1 + 0.4 + 0.9) + 0.12 + 1.009 + 1.2, 6.385, 7, "SR"),
    "tray behind the row": (BEHIND, ("A01", 41, 1), ("A03", 41, 3), 2 * 1.002 + 0.7 + 1.2 + 1.9, 7.094, 10, "SR"),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("backwards", [False, True])
def test_length_by_hand(planned, name, backwards):
    floorplan, a, b, laid, needed, ordered, media = CASES[name]
    plan = planned(pair(floorplan, *((b, a) if backwards else (a, b)), media=["DAC", media]))
    (cable,) = plan.cables
    assert (cable.route_m, cable.needed_m, cable.length_m) == pytest.approx((laid, needed, ordered), abs=1e-9)
    assert sum(cable.terms.values()) == pytest.approx(needed)
    assert plan.links[0].media == media
    assert not errors(plan)


@pytest.mark.parametrize("degrees", [30, 90, 180, 217.5])
def test_turning_the_hall_changes_no_length(planned, degrees):
    def turn(point):
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        return [point[0] * cos - point[1] * sin, point[0] * sin + point[1] * cos]

    floorplan = hall(2)
    for row in floorplan["rows"]:
        row |= {"at": turn(row["at"]), "direction": degrees, "front": degrees - 90}
    for each in floorplan["trays"]:
        each["path"] = [turn(point) for point in each["path"]]
    plan = planned(pair(floorplan, ("A02", 41, 1), ("B03", 41, 1), media="SR"))
    assert plan.cables[0].route_m == pytest.approx(13.604, abs=0.003)
    assert not plan.findings


def test_cords_and_trunk_by_hand(planned):
    plan = planned(apart(20, cabling="structured") | {"rules": {"pull_price": 200}})
    first, trunk, last = (plan.cable[name] for name in plan.links[0].cables)
    # The panel is at U48, so its ports are 0.1 + 47 x 0.04445 + 0.022 = 2.211 m up. Port 1 is 0.1 m from the east side.
    assert first.route_m == last.route_m == pytest.approx(0.1 + (2.211 - 1.898) + 0.1)
    # With its spare, the link takes a trunk of three legs, whose last is 2 x 0.4 / 23 m further from the manager.
    assert trunk.route_m == pytest.approx(2 * (0.135 + 0.089 + 0.5 + 0.9) + 20)
    assert [cable.length_m for cable in (first, trunk, last)] == [2, 26, 2]
    assert plan.links[0].length_m == plan.totals.cable_m == 30
    assert plan.links[0].loss_db == pytest.approx(30 * 0.003 + 2 * 0.35)


@pytest.mark.parametrize(("units", "lost"), [((1, 21), 0), ((1, 45), 0.2)])
def test_a_splitter_whose_legs_part_early_loses_its_common_part(planned, units, lost):
    def model(form, **cage):
        cages = [{"numbers": 1, "form": form, "span": -0.2, "height": 0.02, **cage}]
        return {"height_u": 1, "weight_kg": 1, "watts": 1, "cages": cages}

    devices = [{"name": f"n{u}", "model": "nic", "rack": "A01", "u": u} for u in units]
    design = {
        "floorplan": hall(),
        "devices": [{"name": "sw", "model": "twin", "rack": "A01", "u": 41}, *devices],
        "links": [{"a": f"n{u}:1", "b": f"sw:1/{n}", "protocol": "ethernet"} for n, u in enumerate(units, 1)],
    }
    twin = model("finned OSFP 8x100G", ports={2: "{cage}/{share}"})
    (cable,) = planned(design, models={"twin": twin, "nic": model("QSFP112 4x100G")}).cables
    # The breakout is 0.3 m from the head. Legs that go up and down part at the manager, after 0.1 m.
    assert cable.route_m == pytest.approx(0.1 + 1.778 + 0.1 + lost)
    assert (cable.part, cable.length_m) == ("MCP7Y10", 2.5)


@pytest.mark.parametrize(("loop", "media"), [(0.9, "DAC"), (0.9005, "AEC")])
def test_reach_is_judged_to_the_millimetre(planned, loop, media):
    design = pair(hall(bayed=True), ("A01", 41, 1), ("A02", 41, 2)) | {
        "rules": {"slack": 0, "reach_margin": 0, "copper_loop": loop - 0.05}
    }
    assert planned(design).links[0].media == media  # 0.3 m as laid, and the longest DAC is 2 m
