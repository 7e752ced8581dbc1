import random

import pytest
from halls import apart, errors, hall, pair, tray


def across(*trays):
    return pair(hall(2) | {"trays": list(trays)}, ("A01", 41, 1), ("B01", 41, 1), media="SR")


ROWS = tray("TA", (-3, 0), (5, 0)), tray("TB", (-3, 4), (5, 4))


@pytest.mark.parametrize(
    ("crossing", "on_trays"),
    [
        (tray("X", (-2, -1), (-2, 5)), 8),  # crosses both
        (tray("X", (-2, 0.04), (-2, 3.96)), 8),  # stops short of both
        (tray("X", (-2, 0), (-2, 4), height=2.85), 8.1),
        (tray("X", (-2, 0, 1), (-2, 0, 4), (-2, 4, 4), (-2, 4, 1)), 10.4),  # risers that pass through both
        (tray("X", (-3, 0), (-6, 4), (-3, 4)), 14),  # a 3-4-5 triangle
    ],
)
def test_trays_join(planned, crossing, on_trays):
    plan = planned(across(*ROWS, crossing))
    assert plan.cables[0].terms["tray"] == pytest.approx(on_trays)
    assert plan.routes[0].trays_from("B01") == ["TB", "X", "TA"]
    assert not errors(plan)


def test_the_shorter_of_two_ways_is_taken(planned):
    plan = planned(across(*ROWS, tray("FAR", (-3, 0), (-3, 4)), tray("NEAR", (2, 0), (2, 4))))
    assert plan.routes[0].points == ((0, 0, 2.8), (2, 0, 2.8), (2, 4, 2.8), (0, 4, 2.8))


@pytest.mark.parametrize(
    ("crossing", "words", "fix"),
    [
        (tray("X", (-2, 0), (-2, 3.7)), ["0.3 m", "(-2, 3.7, 2.8)", "(-2, 4, 2.8)", "X and TB"], "Extend"),
        (tray("X", (-2, 0, 2.8), (-2, 2, 3.2), (-2, 5, 3.2)), ["0.4 m", "(-2, 4, 3.2)"], "riser"),
        (tray("X", (-2, 0), (-2, 4), carries=["copper"]), ["X may not carry"], "`carries`"),
    ],
)
def test_a_break_in_the_trays_is_located(planned, crossing, words, fix):
    plan = planned(across(*ROWS, crossing))
    (finding,) = plan.findings
    assert finding.rule == "no-route"
    assert all(word in finding.message for word in words), finding.message
    assert fix in finding.fix
    assert plan.links[0].media is None


def test_a_rack_cut_off_is_one_finding_with_the_gap(planned):
    design = pair(hall() | {"racks": [{"name": "Z", "at": [3, 3]}]}, ("A01", 41, 1), ("Z", 41, 1))
    design["links"].append({"a": "a:2", "b": "b:2"})
    (finding,) = planned(design).findings
    assert (finding.rule, finding.subjects) == ("no-route", ("Z", "L00001", "L00002"))
    assert "TA, passes 2.4 m from it at (" in finding.message  # 3 m, less half the rack's depth
    assert "1.4 m nearer" in finding.fix


@pytest.mark.parametrize(("y", "reaches"), [(1.6, True), (1.602, False)])
def test_a_rack_reaches_one_metre(planned, y, reaches):
    design = apart(5)
    design["floorplan"]["trays"] = [tray("T", (0, y), (5, y))]
    assert bool(errors(planned(design))) != reaches


def test_a_rack_is_no_bridge_between_trays(planned):
    design = apart(10)
    design["floorplan"]["racks"].append({"name": "M", "at": [5, 0]})
    design["floorplan"]["trays"] = [tray("T1", (0, 0), (4.8, 0)), tray("T2", (5.2, 0), (10, 0))]
    assert "gap of 0.4 m" in planned(design).findings[0].message


def test_two_racks_that_drop_from_one_point(planned):
    design = apart(5)
    design["floorplan"] = {
        "racks": [{"name": "P", "at": [0, 1]}, {"name": "Q", "at": [0, -1]}],
        "trays": [tray("T", (-3, 0), (3, 0))],
    }
    plan = planned(design)
    assert plan.cables[0].route_m == pytest.approx(2 * 1.002 + (0.3 + 1.6) + (0.3 + 0.4))
    assert not errors(plan)


def test_fill_by_hand(planned):
    design = apart(10, media="SR")
    design["floorplan"]["trays"] = [tray("T", (0, 0), (10, 0), width=0.01, depth=0.3, filled="39.9%")]
    plan = planned(design)
    assert plan.trays[0].fill == 0.4037  # 7.07 mm2 of cord in 10 x 150 mm, for no more depth counts
    assert [finding.rule for finding in plan.findings] == ["tray-fill"]
    assert "to 48 mm (or to 11 mm with" in plan.findings[0].fix  # 7.07 mm2 is 0.1% of 47.1 x 150 mm


@pytest.mark.parametrize("seed", range(8))
def test_on_a_full_grid_the_way_is_the_manhattan_distance(planned, seed):
    rng = random.Random(seed)
    lines = range(0, 25, 6)
    trays = [tray(f"H{n}", (0, n), (24, n)) for n in lines] + [tray(f"V{n}", (n, 0), (n, 24)) for n in lines]
    p, q = rng.sample([[x, y] for x in lines for y in lines], 2)
    rng.shuffle(trays)
    design = apart(1) | {"floorplan": {"racks": [{"name": "P", "at": p}, {"name": "Q", "at": q}], "trays": trays}}
    assert planned(design).cables[0].terms["tray"] == abs(p[0] - q[0]) + abs(p[1] - q[1])


def test_a_tray_through_the_racks(planned):
    design = apart(5)
    design["floorplan"]["trays"][0]["height"] = "2.8 ft"
    (finding,) = planned(design).findings
    assert (finding.rule, finding.subjects) == ("tray-clash", ("T", "P", "Q"))
    assert "1.447 m" in finding.fix


def between_two_switches(trays, metres, links, unit=46, **keys):
    return {
        "floorplan": {"racks": [{"name": "P", "at": [0, 0]}, {"name": "Q", "at": [metres, 0]}], "trays": trays},
        "devices": [{"name": rack.lower(), "model": "sn5600", "rack": rack, "u": unit} for rack in "PQ"],
        "links": [{"a": f"p:{n}", "b": f"q:{n}", "speed": "800G", **keys} for n in range(1, links + 1)],
    }


@pytest.mark.parametrize(("unit", "overhead", "taken"), [(46, 3.4, "UP"), (1, 2.6, "DOWN"), (1, 3.4, "DOWN")])
def test_the_height_of_the_ports_decides_between_a_tray_overhead_and_one_under_the_floor(
    planned, unit, overhead, taken
):
    trays = [tray(name, (-1, 0), (2, 0), height=height) for name, height in (("UP", overhead), ("DOWN", -0.4))]
    made = planned(between_two_switches(trays, 0.6, 1, unit, media="AEC"))
    assert ([route.trays for route in made.routes], errors(made)) == ([(taken,)], [])


@pytest.mark.parametrize(("limit", "cords"), [({"width": 0.05, "depth": 0.025}, 70), ({"max_kg_m": 0.3}, 32)])
def test_just_enough_links_of_two_cords_are_diverted(planned, limit, cords):
    """A cord is 7.07 mm2, and 9 g a metre. So 70 fit in 40% of 1,250 mm2, and 16 links' worth weigh under 0.3 kg."""
    trays = [tray("W", (0, 0), (2, 0)), tray("M", (2, 0), (8, 0), **limit), tray("E", (8, 0), (10, 0))]
    trays.append(tray("ROUND", (2, 0), (2, 3), (8, 3), (8, 0)))
    made = planned(between_two_switches(trays, 10, 60, media="SR", cabling="direct"))
    assert (sum("M" in made.route[cable.routes[0]].trays for cable in made.cables), errors(made)) == (cords, [])


def test_just_enough_copper_gives_way_to_optics_in_a_tray_that_has_no_detour(planned):
    design = between_two_switches([tray("T", (-1, 0), (2, 0), height=2.5, width=0.1, depth=0.05)], 0.6, 60)
    made = planned(design)
    assert {link.media for link in made.links} == {"ACC", "SR"} and not errors(made)
    one_more = max(part.section for part in made.catalog.assemblies.values()) / made.trays[0].section
    assert 0.4 - one_more < made.trays[0].fill <= 0.4
    waived = planned(design | {"waive": [{"rule": "tray-fill", "reason": "a second tray is coming"}]})
    assert {link.media for link in waived.links} == {"ACC"}


def test_aoc_gives_way_to_thinner_cords_in_a_tray_that_has_no_detour(planned):
    """An AOC is 7.07 mm2, and a duplex cord 3.14. So 16 and 14 of them are the most AOC in 40% of 400 mm2."""
    design = between_two_switches([tray("T", (-1, 0), (11, 0), width=0.02, depth=0.02)], 10, 30, speed="25G")
    design["devices"] = [each | {"model": "sn2410"} for each in design["devices"]]
    made = planned(design)
    assert (sorted(link.media for link in made.links), errors(made)) == (["AOC"] * 16 + ["SR"] * 14, [])


def test_copper_stays_where_optics_would_not_fit_either(planned):
    made = planned(between_two_switches([tray("T", (-1, 0), (2, 0), height=2.5, width=0.02, depth=0.02)], 0.6, 60))
    assert ({link.media for link in made.links}, [each.rule for each in errors(made)]) == ({"ACC"}, ["tray-fill"])
