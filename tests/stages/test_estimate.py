"""Placement prices a layout on arrays. That must agree with the plan that is then made of it."""

import random

import pytest
from halls import fabric, hall, pair, tray

import trayline
from trayline.model.design import Strategy
from trayline.pipeline.job import Constraints, Job
from trayline.pipeline.run import cabled, placed, routed
from trayline.read.design import read_design
from trayline.stages.fabric import wire


def estimate_and_plan(path, strategy="middle-of-row"):
    design = read_design(path)
    job, constraints = Job(design, wire(design), None, lambda stage: None), Constraints(Strategy(strategy))
    placement = placed(job, constraints)
    return placement.estimate, cabled(job, routed(job, constraints, placement))


@pytest.mark.parametrize("seed", range(6))
def test_the_estimate_is_the_cost_of_the_plan(save, seed):
    chance = random.Random(seed)
    floorplan = hall(2, 6, bayed=bool(seed % 2), width=chance.choice([0.6, 0.8]))
    for each in floorplan["trays"]:
        each["height"] = -0.4 if seed > 3 else 2.8
    keys = {"rails": chance.choice([1, 2]), "tiers": 2, "cabling": "direct"}
    estimate, made = estimate_and_plan(
        save(fabric(floorplan, chance.randint(6, 20), "hgx-cx7", "eth-64x400g-qsfpdd", **keys))
    )
    assert estimate == (0, 0, pytest.approx(made.totals.cost, rel=0.003))


def patched(way):
    """Servers in row A. Network racks stand 60 m off, in another room, with a cross-connect 40 m beyond them."""
    floorplan = {
        "rooms": [
            {"name": "one", "outline": [[0, 0], [15, 0], [15, 10], [0, 10]]},
            {"name": "two", "outline": [[15, 0], [110, 0], [110, 10], [15, 10]]},
        ],
        "rows": [{"name": "A", "at": [3, 3], "racks": 10}, {"name": "S", "at": [60, 3], "racks": 2, "use": "network"}],
        "racks": [{"name": "HDA", "at": [12, 3], "use": "passive"}, {"name": "MDA", "at": [100, 3], "use": "passive"}],
        "trays": [{"name": "T", "path": [[2, 3], [104, 3]], "height": 2.8, "width": 0.6}],
    }
    design = fabric(floorplan, 16, "hgx-cx7", "sn5600", rails=2, tiers=2)
    (own,) = design["fabrics"].values()
    own["leaf"] = {"model": "sn5600", "racks": ["A01-A10"]}
    if way == "between rooms":
        own["spine"] = {"model": "sn5600", "racks": ["S01-S02"]}
        return design | {"cross_connect": "MDA"}
    own["uplinks"] = {"via": way}
    return design


@pytest.mark.parametrize("way", [["MDA"], ["HDA", "MDA"], "between rooms"])
def test_the_estimate_goes_by_way_of_the_cross_connects(save, way):
    estimate, made = estimate_and_plan(save(patched(way)))
    assert estimate == (0, 0, pytest.approx(made.totals.cost, rel=0.02))


@pytest.mark.parametrize("strategy", ["auto", "middle-of-row"])
def test_spines_stand_near_the_last_cross_connect_and_not_near_their_leaves(save, strategy):
    made = trayline.plan_design(trayline.load_design(save(patched(["HDA", "MDA"]))), placement=strategy)
    assert {device.rack[0] for device in made.devices if device.role == "spine"} == {"S"}
    assert not made.errors


@pytest.mark.parametrize("strategy", ["top-of-rack", "middle-of-row"])
@pytest.mark.parametrize("bayed", [False, True])
def test_the_estimate_keeps_each_side_to_its_own_managers(save, strategy, bayed):
    keys = {"speed": "25G", "spine": "sn2700", "uplinks": {"speed": "100G"}, "oversubscription": "3:1", "rails": 2}
    design = fabric(hall(1, 9, bayed=bayed), 80, "server-2x25g", "sn2410", 20, redundancy="racks", **keys)
    estimate, made = estimate_and_plan(save(design | {"rules": {"max_lengths": 100}}), strategy)
    assert estimate == (0, 0, pytest.approx(made.totals.cost, rel=0.003))


@pytest.mark.parametrize("x", [-0.5, 0.5])
def test_the_estimate_knows_that_a_drop_beside_a_rack_is_nearer_to_one_manager(save, x):
    """The tray runs past one side of both racks, and the run is 1.2 m longer if the ports are on the other."""
    floorplan = {"racks": [{"name": name, "at": [0, y], "front": "south"} for name, y in (("P", 0), ("Q", 3))]}
    floorplan["trays"] = [tray("T", (x, 0), (x, 3))]
    design = pair(floorplan, ("P", 41, 2), ("Q", 41, 2), media=["SR8"], fiber="OM5")
    design["devices"].append({"name": "loose", "model": "box"})
    lengths = {str(tenths / 10): f"cord-{tenths}" for tenths in range(50, 100)}
    cords = {"cord-mpo16-om5-apc": {"lengths": lengths, "price_per_m": 1000}}
    estimate, made = estimate_and_plan(save(design, cords=cords), "top-of-rack")
    assert estimate.cost == pytest.approx(made.totals.cost, abs=101)
