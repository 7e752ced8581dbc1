"""Each kind of shortfall is put right by the repair loop. Full trays are in check/test_trays.py."""

import pytest
from halls import apart, errors, fabric, hall

from trayline.model.errors import InputError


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
