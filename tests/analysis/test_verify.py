"""A plan against dumps of a network: made up here, printed by the real tools from a simulator, and other people's."""

import json
import os
import random
import shutil
import subprocess
from collections import defaultdict

import pytest
import yaml
from halls import fabric, hall, sample
from papers import text_of

from trayline import load_design, plan_design, write_package


def stored(folder, design):
    (folder / "design.yaml").write_text(yaml.safe_dump(design))
    made = plan_design(load_design(folder / "design.yaml"))
    write_package(made, folder / "out", only=["plan"])
    return made, folder / "out/plan.json"


@pytest.fixture(scope="module")
def pod(tmp_path_factory):
    return stored(tmp_path_factory.mktemp("pod"), fabric(hall(4, 12), 128))


@pytest.fixture(scope="module")
def roce(tmp_path_factory):
    design = fabric(hall(1, 8), 4, "hgx-bf3", "sn5600", rails=2, tiers=2, servers_per_leaf=4)
    return stored(tmp_path_factory.mktemp("roce"), design)


@pytest.fixture
def verify(run, tmp_path):
    def command(plan, *options, **dumps):
        for name, text in dumps.items():
            (tmp_path / name).write_text(text)
        status, out, err = run("verify", plan, *(tmp_path / name for name in dumps), *options, "--json")
        assert status != 2, err
        return json.loads(out)

    return command


def verdicts(found):
    return sorted((each["rule"], sorted(each["links"])) for each in found["findings"])


def node(end):
    """As InfiniBand sees it: each adapter is a node, and a QM9700's cage 4 holds ports 7 and 8."""
    if end.device.startswith("gpu"):
        return f"{end.device} {end.port}", 1
    return f"MF0;{end.device}:MQM9700/U1", 2 * int(end.cage) - 2 + end.share


def netdiscover(wires, width=lambda wire: "4xNDR"):
    ports, ids = defaultdict(dict), {}
    for wire in wires:
        for (name, port), far in (wire, wire[::-1]):
            ports[name][port] = far, width(wire)
            ids.setdefault(name, f"{'S' if name.startswith('MF0') else 'H'}-{0xFC6A1C0300000000 + 8 * len(ids):016x}")
    lines = ["#", "# Topology file: generated on Mon Jan  4 09:00:00 2027", "#"]
    for name, own in ports.items():
        head = f'Switch\t65 "{ids[name]}"' if name.startswith("MF0") else f'Ca\t1 "{ids[name]}"'
        lines += ["", "vendid=0x2c9", f'{head}\t\t# "{name}"']
        lines += [
            f'[{n}]\t"{ids[far]}"[{at}]\t\t# "{far}" lid 7 {rate}' for n, ((far, at), rate) in sorted(own.items())
        ]
    return "\n".join(lines) + "\n"


def test_a_true_dump_matches_every_link(pod, verify):
    found = verify(pod[1], dump=netdiscover([(node(link.a), node(link.b)) for link in pod[0].links]))
    assert (found["matched"], found["findings"], found["not_seen"]) == (2048, [], 0)


@pytest.mark.parametrize("seed", sample(range(5), range(2)))
def test_each_planted_fault_is_found_once_and_nothing_else(pod, verify, seed):
    chance, wires = random.Random(seed), {link.id: (node(link.a), node(link.b)) for link in pod[0].links}
    picks, planted, slow = iter(chance.sample(sorted(wires), 60)), [], set()
    for _ in range(12):
        del wires[name := next(picks)]
        planted.append(("missing", [name]))
    for _ in range(10):
        one, other = next(picks), next(picks)
        wires[one], wires[other] = (wires[one][0], wires[other][1]), (wires[other][0], wires[one][1])
        planted.append(("swapped", sorted((one, other))))
    for _ in range(8):
        slow.add(wires[name := next(picks)])
        planted.append(("degraded", [name]))
    for _ in range(3):  # three cables, each in the next one's port
        ring = [next(picks) for _ in range(3)]
        ends = [wires[name][1] for name in ring]
        wires |= {name: (wires[name][0], ends[(nth + 1) % 3]) for nth, name in enumerate(ring)}
        planted += [("miswired", [name]) for name in ring]
    found = verify(pod[1], dump=netdiscover(wires.values(), lambda wire: "2xNDR" if wire in slow else "4xNDR"))
    assert verdicts(found) == sorted(planted)
    assert found["matched"] == 2048 - sum(len(links) for _, links in planted)


def test_a_swap_reads_as_an_instruction_and_prints(pod, run, tmp_path):
    made, wires = pod[0], {link.id: (node(link.a), node(link.b)) for link in pod[0].links}
    one, other = (e for e in made.links if (e.b.device, e.b.cage) == ("f-leaf01", "7"))
    wires |= {one.id: (node(one.a), node(other.b)), other.id: (node(other.a), node(one.b))}
    (tmp_path / "dump").write_text(netdiscover(wires.values()))
    status, out, _ = run("verify", pod[1], tmp_path / "dump", "--pdf", tmp_path / "punch.pdf")
    leaf = made.device["f-leaf01"]
    words = f"{leaf.rack} U{leaf.u}: swap the cables in 1/7/1 and 1/7/2, {one.cables[-1]} and {other.cables[-1]}"
    assert (status, out.splitlines()[0]) == (1, f"Rack {leaf.rack}")
    assert words in out
    assert words in " ".join(text_of((tmp_path / "punch.pdf").read_bytes()))
    assert run("verify", pod[1], tmp_path / "dump", "--pdf", tmp_path / "punch.pdf")[0] == 2


def test_a_nameless_adapter_is_unconfirmed_until_the_names_file_knows_it(pod, verify, tmp_path):
    text = netdiscover([(node(link.a), node(link.b)) for link in pod[0].links])
    found = verify(pod[1], dump=text.replace("gpu001 mlx5_0", "MT4129 ConnectX7   Mellanox Technologies"))
    assert verdicts(found) == [("unconfirmed", ["L00001"])]
    (tmp_path / "names.csv").write_text("seen,name\nnode-a,gpu001\n")
    renamed = text.replace("gpu001 ", "NODE-A ").replace("gpu002 ", "GPU002.example.com ")
    assert verify(pod[1], dump=renamed)["strangers"] == ["NODE-A"]
    assert verify(pod[1], "--names", tmp_path / "names.csv", dump=renamed)["matched"] == 2048


@pytest.mark.skipif(not (shutil.which("ibsim") and shutil.which("ibnetdiscover")), reason="ibsim is not installed")
@pytest.mark.parametrize("tool", ["ibnetdiscover", "iblinkinfo"])
def test_what_the_real_tools_print_for_a_simulated_fabric(pod, verify, tmp_path, tool):
    wires = {link.id: (node(link.a), node(link.b)) for link in pod[0].links}
    del wires["L00100"]
    wires["L00001"], wires["L00009"] = (
        (wires["L00001"][0], wires["L00009"][1]),
        (wires["L00009"][0], wires["L00001"][1]),
    )
    ports = defaultdict(dict)
    for wire in wires.values():
        for (name, port), far in (wire, wire[::-1]):
            ports[name][port] = far
    with (tmp_path / "net").open("w") as net:
        for name, own in sorted(ports.items()):
            print(f'Switch\t64 "{name}"' if name.startswith("MF0") else f'Hca\t1 "{name}"', file=net)
            print(*(f'[{n}]\t"{far}"[{at}]' for n, (far, at) in own.items()), "", sep="\n", file=net)
    env = os.environ | {"IBSIM_SOCKNAME": f"trayline-{os.getpid()}-{tool}"}
    quiet = subprocess.DEVNULL
    command = ["ibsim", "-s", "-n", "-N", "2048", "-S", "64", "-P", "8192", tmp_path / "net"]
    with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet) as simulator:
        try:  # the client waits until the simulator is up
            done = subprocess.run(
                ["ibsim-run", tool], env=env, cwd=tmp_path, capture_output=True, text=True, timeout=90
            )
        finally:
            simulator.kill()
    found = verify(pod[1], dump=done.stdout)
    wrong = [each for each in verdicts(found) if each[0] != "degraded"]  # the simulator's links are all SDR
    assert wrong == [("missing", ["L00100"]), ("swapped", ["L00001", "L00009"])]
    assert len(found["findings"]) + found["matched"] == 2047


def neighbours(made, host):
    ends = ((near, far) for link in made.links for near, far in ((link.a, link.b), (link.b, link.a)))
    return [(near, far) for near, far in ends if near.device == host]


def sonic(end):
    return f"Ethernet{(int(end.cage) - 1) * 8 + (end.share - 1) * 8 // end.shares}"


def cisco(end):
    return f"Eth1/{end.cage}/{end.share}"


def arista(end):
    return f"Et{end.cage}/{1 + (end.share - 1) * 4}"


def lldpd(near, far, name=None, descr="Cumulus Linux"):
    system = f"    SysName:      {name or far.device}\n" * (name != "")
    return (
        f"Interface:    {near.port}, via: LLDP, RID: 1, Time: 0 day, 00:10:00\n  Chassis:\n"
        f"    ChassisID:    mac 1c:34:da:00:00:01\n{system}    SysDescr:     {descr}\n"
        f"  Port:\n    PortID:       ifname {far.port}\n"
    )


def _far(end, spell):
    return end.port if end.device.startswith("gpu") else spell(end)


TABLES = {
    "sonic": lambda pairs: (
        "LocalPort    RemoteDevice    RemotePortID    Capability    RemotePortDescr\n"
        + "".join(f"{sonic(a)}  {b.device.upper()}  {_far(b, sonic)}  BR  to somewhere\n" for a, b in pairs)
    ),
    "arista": lambda pairs: (
        "Port       Neighbor Device ID       Neighbor Port ID    TTL\n"
        + "".join(
            f"{arista(a)}  {b.device}.example.com  {_far(b, arista).replace('Et', 'Ethernet')}  120\n" for a, b in pairs
        )
    ),
    "cisco": lambda pairs: (
        "Device ID            Local Intf      Hold-time  Capability  Port ID\n"
        + "".join(f"{b.device}.dc1.example.com\n      {cisco(a)}  120  BR  {_far(b, cisco)}\n" for a, b in pairs)
    ),
    "lldpd": lambda pairs: "LLDP neighbors:\n" + "".join(lldpd(a, b) for a, b in pairs),
    "json": lambda pairs: json.dumps(
        {
            "lldp": {
                "interface": [
                    {a.port: {"via": "LLDP", "chassis": {b.device: {"id": {}}}, "port": {"id": {"value": b.port}}}}
                    for a, b in pairs
                ]
            }
        }
    ),
}


@pytest.mark.parametrize("kind", TABLES)
def test_one_switchs_neighbours_in_each_spelling(roce, run, tmp_path, kind):
    made, pairs = roce[0], neighbours(roce[0], "f-leaf01")
    (tmp_path / "seen.txt").write_text(TABLES[kind](pairs[:2] + pairs[3:]))
    status, _, err = run("verify", roce[1], tmp_path / "seen.txt")
    assert (status, "HOST=" in err) == (2, True)
    found = json.loads(run("verify", roce[1], f"f-leaf01={tmp_path / 'seen.txt'}", "--json")[1])
    (absent,) = (link.id for link in made.links if pairs[2][0] in (link.a, link.b))
    assert verdicts(found) == [("missing", [absent])]
    assert (found["matched"], found["not_seen"]) == (len(pairs) - 1, len(made.links) - len(pairs))


def test_a_mac_address_is_known_by_its_description_or_is_unconfirmed(roce, verify):
    first, second, *rest = neighbours(roce[0], "gpu001")
    text = lldpd(*first, "", f"switch {first[1].device} running 5.9") + lldpd(*second, "")
    found = verify(roce[1], gpu001=text + "".join(lldpd(*pair) for pair in rest))
    assert ([each["rule"] for each in found["findings"]], found["matched"]) == (["unconfirmed"], 7)


def test_a_stray_cable_and_one_in_a_spare_port(roce, verify):
    lines = [f"{e.a.device},{e.a.port},{e.b.device},{e.b.port}" for e in roce[0].links]
    lines[0] = lines[0].rpartition(",")[0] + ",swp30s0"
    found = verify(roce[1], **{"seen.csv": "\n".join(["from,port,to,port", *lines, "f-leaf01,31/1,f-leaf02,31/1"])})
    assert verdicts(found) == [("miswired", ["L00001"]), ("unexpected", [])]
    assert f"from swp30s0 to {roce[0].links[0].b.port}" in str(found)


@pytest.mark.parametrize(
    ("name", "links"), [("topograph-ibnetdiscover-ndr.out", 1074), ("iblinkinfo-ndr-excerpt.txt", 36)]
)
@pytest.mark.slow
def test_a_real_fabric_matches_the_plan_made_from_it(shared, run, tmp_path, name, links):
    dump = shared / "real/live" / name
    assert run("init", tmp_path, "--links", dump)[0] == 0
    run("plan", tmp_path / "design.yaml", "-o", tmp_path / "out", "--only", "plan")
    found = json.loads(run("verify", tmp_path / "out/plan.json", dump, "--json")[1])
    assert (found["matched"], found["findings"]) == (links, [])


def test_real_dumps_of_other_networks_are_read_and_match_nothing(shared, roce, run):
    for dump in sorted((shared / "real/live").iterdir()):
        status, out, err = run("verify", roce[1], f"gpu001={dump}", "--json")
        assert (status in (0, 1), json.loads(out)["matched"]) == (True, 0), err
