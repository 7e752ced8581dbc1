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
    """A trunk for each server rack takes more of a panel than is first allowed for."""
    floorplan = hall(2, 12) | {"racks": [{"name": f"A{n:02}", "use": "network", "height_u": 9} for n in (5, 6, 7, 8)]}
    keys = {"rails": 4, "tiers": 1, "cabling": "structured", "ports": [f"mlx5_{n}" for n in range(4)]}
    design = fabric(floorplan, 20, "hgx-cx7", "eth-64x400g-qsfpdd", per_rack=1, **keys)
    assert not errors(planned(design))


def test_a_link_that_its_panels_put_out_of_reach_takes_the_next_optic(planned):
    """At the least, its cords and trunk come to 50 m. From the panels at U48 they are 2 + 47 + 2."""
    made = planned(apart(40.5, "qm9700", "1/1", cabling="structured"))
    assert (made.links[0].media, errors(made)) == ("DR", [])
