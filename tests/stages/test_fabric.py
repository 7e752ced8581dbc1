import random
from collections import Counter
from fractions import Fraction

import networkx as nx
import pytest
from halls import errors, fabric, hall, pair, sample

from trayline.model.errors import InputError
from trayline.read.design import read_design
from trayline.stages.fabric import wire


@pytest.fixture
def wired(save):
    return lambda design: wire(read_design(save(design)))


def roles(netlist):
    return Counter(device.role for device in netlist.others)


@pytest.mark.parametrize(
    ("servers", "leaves", "spines", "uplinks"),
    [(31, 8, 4, 256), (63, 16, 8, 512), (95, 24, 16, 768), (127, 32, 16, 1024), (256, 64, 32, 2048)],
)
def test_sizes_are_those_of_the_superpod_tables(wired, servers, leaves, spines, uplinks):
    netlist = wired(fabric(hall(), servers))
    assert roles(netlist) == {"leaf": leaves, "spine": spines}
    assert len(netlist.nets) == 8 * servers + uplinks


def test_rails_follow_the_dgx_port_table(wired):
    nets = wired(fabric(hall(), 32)).nets[8:16]
    assert [(net.a.port, net.a.cage, net.a.share) for net in nets] == [
        ("mlx5_0", "4", 2), ("mlx5_3", "3", 2), ("mlx5_4", "3", 1), ("mlx5_5", "4", 1),
        ("mlx5_6", "1", 2), ("mlx5_9", "2", 2), ("mlx5_10", "2", 1), ("mlx5_11", "1", 1),
    ]  # fmt: skip
    assert [str(net.b) for net in nets] == [f"f-leaf{rail:02}:1/1/2" for rail in range(1, 9)]


@pytest.mark.parametrize("seed", range(40))
def test_wiring_invariants(wired, seed):
    rng = random.Random(seed)
    server, switch = rng.choice(
        [("dgx-h100", "qm9700"), ("hgx-cx7", "qm9700"), ("hgx-bf3", "sn5600"), ("dgx-a100", "qm8700")]
    )
    count, rails = rng.randint(1, 70), rng.choice([1, 2, 4, 8])
    ratio = rng.choice([Fraction(1), Fraction(2), Fraction(3), Fraction(5, 3)])
    keys = {"rails": rails, "tiers": 2, "oversubscription": f"{ratio.numerator}:{ratio.denominator}"}
    netlist = wired(fabric(hall(), count, server, switch, **keys))
    ends = [end for net in netlist.nets for end in (net.a, net.b)]
    assert len({(end.device, end.cage, end.share) for end in ends}) == len(ends)
    down = [net for net in netlist.nets if net.a.device.startswith("gpu")]
    up = [net for net in netlist.nets if "spine" in net.b.device]
    assert list(Counter(net.a.device for net in down).values()) == [8] * count
    assert set(Counter((net.a.device, net.b.device) for net in down).values()) == {8 // rails}
    spread = Counter((net.a.device, net.b.device) for net in up)
    assert len(set(spread.values())) == 1
    assert len(spread) == roles(netlist)["leaf"] * roles(netlist)["spine"]
    uplinks = Counter(net.a.device for net in up)
    assert all(links <= ratio * uplinks[leaf] for leaf, links in Counter(net.b.device for net in down).items())
    cages = nx.Graph(((net.a.device, net.a.cage), (net.b.device, net.b.cage)) for net in netlist.nets)
    assert max(map(len, nx.connected_components(cages))) <= 4


def test_one_link_to_each_spine_is_wired_two_cages_to_two(wired):
    up = [net for net in wired(fabric(hall(), 256)).nets if "spine" in net.b.device]
    cages = nx.Graph(((net.a.device, net.a.cage), (net.b.device, net.b.cage)) for net in up)
    assert {len(group) for group in nx.connected_components(cages)} == {4}


@pytest.mark.parametrize(("keys", "switches"), [({}, {"leaf": 1}), ({"rails": 8}, {"leaf": 8, "spine": 1})])
def test_one_switch_if_one_will_do(wired, keys, switches):
    assert roles(wired(fabric(hall(), 8, **keys))) == switches


@pytest.mark.parametrize(
    ("count", "keys", "words"),
    [
        (257, {"tiers": 2}, "two tiers hold 256 servers, 1 too few"),
        (32, {"rails": 3}, "write one of 1, 2, 4, 8"),
        (32, {"servers_per_leaf": 33, "tiers": 2}, "ports for 32 servers"),
        (32, {"protocol": "roce"}, "qm9700 has no 400G ethernet port"),
        (32, {"spine": None}, "add `spine`"),
        (32, {"ports": "storge"}, 'did you mean "storage"'),
    ],
)
def test_a_fabric_that_cannot_be_built(wired, count, keys, words):
    with pytest.raises(InputError, match=words):
        wired(fabric(hall(), count, **keys))


@pytest.mark.parametrize(
    ("model", "typed", "speed", "printed"),
    [
        ("qm9700", "7/2", "400G", "1/7/2"),
        ("qm9700", "ib1/7/2", None, "1/7/2"),
        ("sn5600", "7/2", "400G", "swp7s1"),
        ("sn5600", "SWP7S1", None, "swp7s1"),
        ("sn5600", "7", "800G", "swp7"),
        ("dgx-h100", "3/2", "400G", "mlx5_3"),
        ("dgx-b200", "ibp64s0", "NDR", "mlx5_7"),
    ],
)
def test_port_spellings(wired, model, typed, speed, printed):
    protocol = "ethernet" if model == "sn5600" else "infiniband"
    (net,) = wired(pair(hall(), ("A01", 1, typed), ("A02", 1, typed), model, speed=speed, protocol=protocol)).nets
    assert net.a.port == printed


@pytest.mark.parametrize(("model", "typed"), [("qm9700", "7"), ("sn5600", "7"), ("sn5600", "swp7")])
def test_a_bare_number_for_half_a_cage_is_ambiguous(wired, model, typed):
    with pytest.raises(InputError, match=r"(?s)ambiguous.*7/1 or 7/2"):
        wired(pair(hall(), ("A01", 1, typed), ("A02", 1, "7/1"), model, speed="400G"))


def test_two_fabrics_share_servers_by_port(planned):
    design = fabric(hall(2), 16, "hgx-cx7", ports=["mlx5_0", "mlx5_1"], rails=2)
    design["fabrics"]["g"] = fabric({}, 1, switch="sn5600", ports=["mlx5_7"])["fabrics"]["f"]
    plan = planned(design)
    assert Counter(link.fabric for link in plan.links if link.a.device.startswith("gpu")) == {"f": 32, "g": 16}
    assert not errors(plan)


KINDS = [
    ("dgx-h100", "qm9700", "infiniband", "400G"),
    ("hgx-cx7", "eth-64x400g-qsfpdd", "roce", "400G"),
    ("hgx-bf3", "sn5600", "roce", "400G"),
    ("hgx-cx7", "eth-64x800g-qsfpdd", "roce", "400G"),
    ("hgx-cx8", "q3400", "infiniband", "800G"),
    ("hgx-cx7", "qm9700", "infiniband", "200G"),
    ("dgx-a100", "qm8700", "infiniband", "200G"),
    ("hgx-edr", "sb7800", "infiniband", "100G"),
]


@pytest.mark.parametrize("seed", sample(range(32), range(8)))
def test_random_fabrics_pass_the_check(planned, seed):
    rng = random.Random(seed)
    server, switch, protocol, speed = KINDS[seed % len(KINDS)]
    count, nics = rng.randint(1, 30), 4 if server == "hgx-edr" else 8
    keys = {"rails": rng.choice([1, 2, 4]), "oversubscription": rng.choice(["1:1", "2:1", "7:3"])}
    keys |= {"protocol": protocol, "speed": speed, "tiers": rng.choice([None, 2, 3])}
    plan = planned(fabric(hall(3, 8, bayed=True), count, server, switch, **keys))
    assert {finding.rule for finding in plan.findings} <= {"excess"}
    ends = [(end.device, end.cage, end.share) for link in plan.links for end in (link.a, link.b)]
    assert len(set(ends)) == len(ends)
    assert list(Counter(link.a.device for link in plan.links if "gpu" in link.a.device).values()) == [nics] * count
    spread = {}
    for (lower, _), links in Counter((link.a.device, link.b.device) for link in plan.links).items():
        spread.setdefault(lower, set()).add(links)
    assert all(len(counts) == 1 for counts in spread.values())
    assert nx.is_connected(nx.Graph((link.a.device, link.b.device) for link in plan.links))


def test_three_tiers_carry_full_bisection(wired):
    netlist = wired(fabric(hall(), 300))
    graph = nx.DiGraph()
    for net in netlist.nets:
        host = "left" if net.a.device < "gpu151" else "right"
        ends = (host if net.a.device.startswith("gpu") else net.a.device, net.b.device)
        for edge in (ends, ends[::-1]):
            graph.add_edge(*edge, capacity=graph.edges.get(edge, {}).get("capacity", 0) + 1)
    assert roles(netlist)["core"]
    assert nx.maximum_flow_value(graph, "left", "right") == 150 * 8


def test_ufm_hosts_take_the_ports_that_a_missing_node_leaves(wired):
    design = fabric(hall(), 127, attach=[{"devices": "ufm*", "port": "fabric"}])
    netlist = wired(design | {"devices": [{"name": f"ufm{n}", "model": "ufm-host"} for n in (1, 2)]})
    assert roles(netlist) == {"leaf": 32, "spine": 16, "other": 2}
    assert sum("leaf" in net.b.device for net in netlist.nets) == 1020


@pytest.mark.parametrize("placement", sample(["middle-of-row", "auto"], ["middle-of-row"]))
def test_growing_into_size_for_moves_no_cable(planned, placement):
    def cables(count):
        design = fabric(hall(3, 10), count, size_for=64, uplinks={"cabling": "structured"})
        plan = planned(design | {"placement": placement})
        assert not plan.findings
        return {(each.id, each.part, each.length_m, each.ends) for each in plan.cables}, set(plan.devices)

    small, large = cables(21), cables(64)
    assert small[0] < large[0]
    assert small[1] < large[1]


def test_an_uneven_spread_is_reported(planned):
    (finding,) = planned(fabric(hall(3, 10), 32, spine={"model": "qm9700", "count": 5})).findings
    assert finding.rule == "spread"
    assert "2800G to one switch above it and 2400G to another" in finding.message


def test_a_split_that_disables_its_neighbour(planned):
    design = pair(hall(), ("A01", 41, "swp1s0"), ("A01", 21, "swp1s0"), "sn2700", speed="25G")
    design["links"].append({"a": "a:2", "b": "b:4", "speed": "100G"})
    assert "disables cage 2" in errors(planned(design))[0].message
