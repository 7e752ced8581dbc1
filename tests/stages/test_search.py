"""The fixed strategies, and the search that must never be dearer."""

import json
import random
from dataclasses import replace
from itertools import permutations

import pytest
from halls import apart, errors, fabric, hall, sample

from trayline.model.errors import InputError
from trayline.pipeline import FIXED, attempts, plan
from trayline.read.design import read_design
from trayline.scaffold.templates import templates


def racks_of(made, role):
    return {device.rack for device in made.devices if device.role == role}


@pytest.fixture
def placed(planned):
    return lambda strategy: planned(fabric(hall(4, 11, power_kw=50), 128) | {"placement": strategy})


def test_top_of_rack(placed):
    made = placed("top-of-rack")
    served = {(made.device[link.a.device].rack, link.b.device) for link in made.links}
    assert all((device.rack, device.name) in served for device in made.devices if device.role == "leaf")


def test_end_of_row(placed):
    assert racks_of(placed("end-of-row"), "leaf") in [{row + end for row in "ABCD"} for end in ("01", "11")]


def test_the_leaf_of_one_rack_of_servers_goes_to_a_network_rack_if_there_is_one(planned):
    design = fabric(hall(1, 6), 16, "hgx-bf3", "sn5600", rails=1, servers_per_leaf=4) | {"placement": "end-of-row"}
    assert racks_of(alone := planned(design), "leaf") == racks_of(alone, "server")
    design["floorplan"]["racks"] = [{"name": name, "use": "network"} for name in ("A05", "A06")]
    assert racks_of(planned(design), "leaf") <= {"A05", "A06"}


def test_central(placed):
    made = placed("central")
    assert racks_of(made, "spine") <= {"B06", "C06"}
    assert racks_of(made, "leaf") <= {row + n for row in "BC" for n in ("05", "06", "07")}
    assert not racks_of(made, "server") & (racks_of(made, "leaf") | racks_of(made, "spine"))


def test_top_of_rack_with_no_room_says_so(planned):
    with pytest.raises(InputError, match=r"top-of-rack does not fit.*power"):
        planned(fabric(hall(2, 11, power_kw=41.5), 32) | {"placement": "top-of-rack"})


def assert_never_dearer(design):
    best = plan(design)
    assert not errors(best)
    for strategy in FIXED:
        try:
            fixed = plan(replace(design, placement=strategy))
        except InputError:
            continue
        assert fixed.errors or best.totals.cost <= fixed.totals.cost, strategy
    return best


@pytest.mark.parametrize("seed", sample(range(10), range(3)))
def test_auto_is_never_dearer_in_a_random_hall(save, seed):
    rng = random.Random(seed)
    limits = {"power_kw": rng.choice([35, 45]), "height_u": rng.choice([42, 48]), "max_cables": rng.choice([900, 1600])}
    floorplan = hall(3, rng.randint(5, 8), bayed=rng.random() < 0.8, **limits)
    floorplan["racks"] = [
        {"name": f"B0{rng.randint(1, 5)}", "use": rng.choice(["blocked", "network"]), "reserved_u": "20-22"}
    ]
    server, switch = rng.choice([("hgx-bf3", "sn5600"), ("hgx-cx7", "qm9700"), ("dgx-a100", "qm8700")])
    keys = {"rails": rng.choice([1, 2, 8]), "tiers": 2, "uplinks": {"cabling": rng.choice(["direct", "structured"])}}
    design = fabric(floorplan, rng.randint(6, 24), server, switch, per_rack=3, **keys)
    design |= {"placement": "auto", "devices": [{"name": "f-leaf01", "rack": "A02"}]}
    best = assert_never_dearer(read_design(save(design)))
    assert best.device["f-leaf01"].rack == "A02"
    servers = [(device.rack, device.u) for device in best.devices if device.role == "server"]
    assert servers == sorted(servers)


@pytest.mark.parametrize("name", sample(templates(), ["edge"]))
def test_auto_is_never_dearer_on_a_template(run, tmp_path, name):
    size = [] if name in ("cross-connects", "superpod-h100") or not templates()[name].gpus else ["--gpus", 144]
    run("init", tmp_path, "--template", name, *size)
    assert_never_dearer(replace(read_design(tmp_path / "design.yaml"), placement=type(FIXED[0]).AUTO))


def test_the_search_finds_the_optimum_of_a_small_case(planned):
    """Two switches and three pinned hosts, in racks with two free units each: all 56 ways are planned in full."""
    hosts = [("A01", 1), ("A02", 20), ("A04", 46)]
    floorplan = hall(1, 4, bayed=True, reserved_u=["2-9", "11-19", "21-39", "41-45", "47-48"])
    design = {
        "floorplan": floorplan,
        "devices": [{"name": f"h{n}", "model": "box", "rack": rack, "u": u} for n, (rack, u) in enumerate(hosts)],
        "links": [
            {"a": a, "b": b}
            for a, b in [
                ("h0:1", "x:1"),
                ("h0:4", "x:4"),
                ("h1:1", "x:2"),
                ("h1:4", "y:4"),
                ("h2:2", "y:1"),
                ("x:3", "y:3"),
            ]
        ],
    }

    def cost(*places):
        switches = [{"name": name, "model": "box", "role": "leaf"} | at for name, at in zip("xy", places, strict=True)]
        return planned(design | {"devices": design["devices"] + switches}).totals.cost

    floorplan["racks"] = [
        {"name": rack, "reserved_u": [u for u in range(1, 49) if u not in (10, 40, own)]}
        for rack, own in [*hosts, ("A03", 0)]
    ]
    slots = [{"rack": f"A0{n}", "u": u} for n in range(1, 5) for u in (10, 40)]
    costs = [cost(*pair) for pair in permutations(slots, 2)]
    assert cost({}, {}) == min(costs) < sorted(costs)[len(costs) // 4]


def test_the_search_also_starts_from_a_layout_whose_racks_are_too_full(planned):
    """`central` is cheapest, but overfills two racks. From there, one switch to a rack keeps most of its copper."""
    floorplan = hall(3, 8, bayed=True, power_kw=30, max_cables=400)
    design = fabric(floorplan, 28, "hgx-cx7", "sn5600", per_rack=2, rails=1)
    best, top = (planned(design | {"placement": each}) for each in ("auto", "top-of-rack"))
    assert not errors(best) and best.totals.cost < 0.85 * top.totals.cost


def test_copper_is_kept_within_the_racks_that_copper_can_reach(planned):
    """Only fibre may cross between the rows, so each row needs a 1G leaf for its own servers."""
    floorplan = hall(2, 6)
    floorplan["trays"][2]["carries"] = ["fiber"]
    keys = {"ports": "bmc", "speed": "1G", "spine": "sn2700", "uplinks": {"speed": "100G"}, "servers_per_leaf": 6}
    made = planned(fabric(floorplan, 8, switch="sn2201", per_rack=1, **keys) | {"placement": "auto"})
    assert (sorted(rack[0] for rack in racks_of(made, "leaf")), errors(made)) == (["A", "B"], [])


def test_a_far_link_prices_the_modules_that_it_shares_with_a_near_one(planned, monkeypatch):
    """Four twin-port cages in a ring. Two links are 2 m long, but the other two make every module single-mode."""
    estimates, routed = [], attempts.routed
    monkeypatch.setattr(
        attempts, "routed", lambda *all_of: estimates.append(all_of[2].estimate.cost) or routed(*all_of)
    )
    floorplan = apart(80)["floorplan"]
    places = {"a": {"rack": "P", "u": 1}, "b": {"rack": "P", "u": 3}, "near": {"rack": "P"}, "far": {"rack": "Q"}}
    ends = [("a:1/1", "near:1/1"), ("a:1/2", "far:1/1"), ("b:1/1", "near:1/2"), ("b:1/2", "far:1/2")]
    made = planned(
        {
            "floorplan": floorplan,
            "devices": [{"name": name, "model": "qm9700", "role": "leaf"} | at for name, at in places.items()],
            "links": [{"a": a, "b": b, "speed": "400G", "cabling": "direct"} for a, b in ends],
        }
    )
    assert len({link.media for link in made.links}) == 1 and not errors(made)
    assert made.totals.cost <= min(estimates) < 1.1 * made.totals.cost


def test_compare(save, run):
    status, out, _ = run("compare", save(fabric(hall(2, 4, bayed=True), 8, "hgx-cx7", rails=2)), "--json")
    rows = {(each["placement"], each["cabling"]): each for each in json.loads(out)}
    assert (status, len(rows)) == (0, 15)
    assert rows["auto", "direct"]["cost"] == min(each["cost"] for each in rows.values())
    assert rows["auto", "direct"]["copper_share"] > rows["central", "structured"]["copper_share"]


@pytest.mark.slow
def test_auto_is_never_dearer_where_the_estimate_errs(run, tmp_path):
    run("init", tmp_path, "--template", "roce-51t-cx7")
    assert_never_dearer(read_design(tmp_path / "design.yaml"))
