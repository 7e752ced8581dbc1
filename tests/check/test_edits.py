"""One edit to a good plan.json at a time: the check must find what it breaks, and nothing else."""

import copy
import json
import random

import pytest
from halls import apart, fabric, hall, pair


@pytest.fixture
def edit(save, run, tmp_path):
    def make(design):
        assert run("plan", save(design), "-o", tmp_path / "out", "--only", "plan")[0] == 0
        good = json.loads((tmp_path / "out/plan.json").read_text())

        def check(change):
            plan = copy.deepcopy(good)
            change(plan)
            (tmp_path / "edited.json").write_text(json.dumps(plan))
            return run("check", tmp_path / "edited.json", "--json")

        return check

    return make


def cable(plan, kind):
    return next(each for each in plan["cables"] if each["kind"] == kind)


def part(plan, kind):
    return plan["catalog"]["fibers"][cable(plan, kind)["part"]]


def first(entries):
    return next(iter(entries.values()))


def other_module(plan, **changes):
    module = copy.deepcopy(first(plan["catalog"]["modules"]))
    module["optic"] |= changes.pop("optic", {})
    plan["catalog"]["modules"]["other"] = module | changes | {"id": "other"}
    plan["modules"][0]["part"] = "other"


def swap_legs(plan):
    ends = [end for end in cable(plan, "trunk")["ends"] if end["side"] == "b"]
    ends[0]["leg"], ends[1]["leg"] = 2, 1


def shift(tray):
    tray["path"] = [[x, y + 0.5, z] for x, y, z in tray["path"]]


EDITS = {
    "type A trunk": (lambda p: part(p, "trunk").update(map=list(range(1, 13))), {"polarity"}),
    "two fibres swapped": (lambda p: part(p, "trunk").update(map=[11, 12, *range(10, 0, -1)]), {"polarity"}),
    "pinned cord": (lambda p: part(p, "patch")["a"].update(pinned=True), {"pinning"}),
    "unpinned trunk": (lambda p: part(p, "trunk")["b"].update(pinned=False), {"pinning"}),
    "flat trunk": (lambda p: part(p, "trunk")["a"].update(polish="UPC"), {"polish"}),
    "B adapters": (lambda p: first(p["catalog"]["plates"]).update(keys="B"), {"keying"}),
    "MPO-16 adapters": (lambda p: first(p["catalog"]["plates"]).update(connector="MPO-16"), {"connector"}),
    "no plate": (lambda p: p["plates"].pop(), {"connector"}),
    "no module": (lambda p: p["modules"].pop(), {"connector"}),
    "legs swapped": (swap_legs, {"connector"}),
    "single-mode trunk": (lambda p: part(p, "trunk").update(grade="OS2"), {"fiber"}),
    "OM3 cords": (lambda p: part(p, "patch").update(grade="OM3"), {"reach", "design"}),
    "lossy trunk": (lambda p: part(p, "trunk").update(loss_db=0.85), {"loss"}),
    "short trunk": (lambda p: cable(p, "trunk").update(length_m=30, needed_m=1, route_m=1), {"too-short"}),
    "long trunk": (lambda p: cable(p, "trunk").update(length_m=47), {"reach", "excess"}),
    "no route": (lambda p: cable(p, "trunk").update(routes=[]), {"no-route"}),
    "tray moved": (lambda p: shift(p["trays"][0]), {"no-route"}),
    "copper tray": (lambda p: p["trays"][0].update(carries=["copper"]), {"no-route"}),
    "switch moved down": (lambda p: p["devices"][0].update(u=1), {"too-short", "design"}),
    "flat-top module": (
        lambda p: other_module(p, form={"name": "OSFP", "top": "flat", "lanes": 8, "lane_gbps": 100}),
        {"compatibility"},
    ),
    "Ethernet module": (lambda p: other_module(p, protocols=["ethernet"]), {"compatibility"}),
    "hungry module": (lambda p: other_module(p, watts=18), {"compatibility"}),
    "slower light": (lambda p: other_module(p, optic={"lane_gbps": 50}), {"compatibility"}),
    "cables dropped": (lambda p: p["links"][0].update(cables=[]), {"compatibility", "unused"}),
    "port renamed": (lambda p: p["links"][0]["a"].update(port="1/2/1"), {"port-conflict", "connector"}),
    "end renamed": (lambda p: cable(p, "patch")["ends"][1].update(port="09"), {"connector"}),
    "medium renamed": (lambda p: p["links"][0].update(media="DAC"), set()),
    "OM5 trunk": (lambda p: part(p, "trunk").update(grade="OM5"), set()),
    "a little longer": (lambda p: cable(p, "patch").update(length_m=3), set()),
    "dark fibres swapped": (lambda p: part(p, "trunk").update(map=[12, 11, 10, 9, 7, 8, 6, 5, 4, 3, 2, 1]), set()),
    "stored verdicts": (lambda p: p["links"][0].update(reach_m=1, loss_db=9), set()),
}


@pytest.mark.parametrize("name", EDITS)
def test_one_edit(edit, name):
    change, rules = EDITS[name]
    status, out, _ = edit(apart(30, "qm9700", "1/1", cabling="structured"))(change)
    findings = json.loads(out)["findings"]
    assert {finding["rule"] for finding in findings} == rules
    assert status == bool(rules)
    assert all(
        "L00001" in finding["subjects"]
        for finding in findings
        if finding["severity"] == "error" and finding["subjects"] != ["P", "a"]
    )


def test_a_dac_longer_than_any_made(edit):
    _, out, _ = edit(pair(hall(), ("A01", 41, 1), ("A01", 21, 1)))(lambda p: p["cables"][0].update(length_m=3))
    assert [finding["rule"] for finding in json.loads(out)["findings"]] == ["reach"]


def test_one_cause_is_one_finding(edit):
    check = edit(fabric(hall(2, 10), 32, uplinks={"cabling": "structured"}))
    (finding,) = json.loads(check(lambda p: first(p["catalog"]["plates"]).update(keys="B"))[1])["findings"]
    assert len(finding["subjects"]) == 256
    assert "256 links" in finding["message"]


@pytest.mark.parametrize(("second", "speed"), [("SWP7S0", "400G"), ("7", "800G")])
def test_one_port_in_two_links(planned, second, speed):
    design = apart(5, "sn5600", "7/1")
    design["links"].append({"a": "b:9/1" if speed == "400G" else "b:9", "b": f"a:{second}", "speed": speed})
    (finding,) = planned(design).findings
    assert (finding.rule, finding.subjects) == ("port-conflict", ("L00001", "L00002"))


def test_a_newer_format_is_refused_by_name(edit):
    status, out, err = edit(apart(5))(lambda p: p.update(format=3))
    assert (status, out) == (2, "")
    assert "format 3" in err


def test_a_damaged_plan_gives_a_verdict_or_a_message(edit):
    design = apart(30, "qm9700", "1/1", cabling="structured")
    design["devices"].append({"name": "c", "model": "qm9700", "rack": "P", "u": 39})
    design["links"].append({"a": "a:2/1", "b": "c:2/1"})
    check, rng, statuses = edit(design), random.Random(2), set()

    def damage(plan):
        holder, key = plan, rng.choice(["racks", "trays", "catalog", "devices", "routes", "cables", "links", "plates"])
        while isinstance(holder[key], dict | list) and holder[key] and rng.random() < 0.9:
            holder = holder[key]
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if rng.random() < 0.2:
            del holder[key]
        else:
            holder[key] = rng.choice([0, -1, 7, 1e300, "x", "b", None, [], float("nan")])

    for _ in range(150):
        status, out, err = check(damage)
        statuses.add(status)
        assert "fix: " in err if status == 2 else "findings" in json.loads(out)
    assert statuses == {0, 1, 2}


def test_a_dac_of_a_length_that_is_not_sold(edit):
    _, out, _ = edit(pair(hall(), ("A01", 41, 1), ("A01", 21, 1)))(lambda p: p["cables"][0].update(length_m=1.7))
    assert [(each["rule"], each["fix"]) for each in json.loads(out)["findings"]] == [("stock", "Order 2 m.")]


def test_a_trunk_with_fewer_legs_than_are_used(edit):
    def shrink(plan):
        for each in plan["catalog"]["fibers"].values():
            each |= {"legs": 1, "fibers": 8}

    _, out, _ = edit(apart(10, "sn5600", speed="800G", cabling="structured"))(shrink)
    assert "has too few legs" in json.loads(out)["findings"][0]["message"]


def test_a_dac_marked_for_another_port(edit):
    check = edit(pair(hall(), ("A01", 41, 1), ("A01", 21, 1)))
    _, out, _ = check(lambda p: p["cables"][0]["ends"][0].update(port="2"))
    assert "marked for another port" in json.loads(out)["findings"][0]["message"]
