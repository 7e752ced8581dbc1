"""Edits that leave a plan sound in itself, but not what was asked for; and figures that must not be believed."""

import json
from copy import deepcopy

import pytest
from halls import apart, fabric, hall
from papers import rows, text_of

SMALL = {"server": "box", "switch": "eth-64x400g-qsfpdd", "ports": ["1", "4"], "rails": 2}


@pytest.fixture
def stored(save, run, tmp_path):
    def make(design):
        status, *said = run("plan", save(design), "-o", tmp_path / "out", "--only", "plan")
        assert status == 0, said
        return json.loads((tmp_path / "out/plan.json").read_text())

    return make


@pytest.fixture
def judged(run, tmp_path):
    def findings(plan):
        (tmp_path / "edited.json").write_text(json.dumps(plan))
        return json.loads(run("check", tmp_path / "edited.json", "--json")[1])["findings"]

    return findings


@pytest.fixture
def printed(run, tmp_path):
    def files(plan, kinds):
        (tmp_path / "edited.json").write_text(json.dumps(plan))
        status = run("print", tmp_path / "edited.json", "-o", tmp_path / "again", "--only", kinds)[0]
        return status, {path.name: path.read_bytes() for path in (tmp_path / "again").glob("*.*")}

    return files


def two_rails(**keys):
    return fabric(hall(1, 4), 4, servers_per_leaf=4, media=["AOC"], **SMALL | keys)


def without(plan, unwanted):
    """With the cables and modules that served only those links."""
    plan["links"] = [link for link in plan["links"] if not unwanted(link)]
    used = {name for link in plan["links"] for name in link["cables"]}
    cages = {(link[end]["device"], link[end]["cage"]) for link in plan["links"] for end in "ab"}
    plan["cables"] = [cable for cable in plan["cables"] if cable["id"] in used]
    plan["modules"] = [module for module in plan["modules"] if (module["device"], module["cage"]) in cages]


def lose_a_servers_links(plan):
    without(plan, lambda link: link["a"]["device"] == "gpu002")


def lose_a_server(plan):
    lose_a_servers_links(plan)
    plan["devices"] = [device for device in plan["devices"] if device["name"] != "gpu002"]


def lose_uplinks(plan):
    without(plan, lambda link: link["a"]["device"] == "f-leaf01" and link["a"]["cage"] in ("63", "64"))


def cross_rails(plan):
    """A server's two cables change places at the server, and its links say so."""
    one, other = (link for link in plan["links"] if link["a"]["device"] == "gpu002")
    one["a"], other["a"] = other["a"], one["a"]
    for link in (one, other):
        (cable,) = (each for each in plan["cables"] if each["id"] in link["cables"])
        (end,) = (each for each in cable["ends"] if each["device"] == "gpu002")
        end.update(port=link["a"]["port"], cage=link["a"]["cage"])
        cable["length_m"] = 10


def relabel_a_cable(plan):
    plan["cables"][0]["kind"] = "dac"


def relabel_a_part(plan):
    for each in (*plan["cables"], *plan["catalog"]["assemblies"].values()):
        each["kind"] = "dac"
    for request in (each[key] for each in plan["asked"]["fabrics"] for key in ("downlinks", "uplinks")):
        request["media"].append("DAC")


def call_a_server_future(plan):
    lose_a_servers_links(plan)
    plan["asked"]["future"] = ["gpu002"]


def call_a_cable_stock(plan):
    plan["cables"][0]["stocked"] = True


def another_model(plan):
    plan["catalog"]["models"]["other"] = plan["catalog"]["models"]["box"] | {"id": "other"}
    plan["devices"][0]["model"] = "other"


EDITS = {
    lose_a_servers_links: ("design", "gpu002:1 has no link to a leaf of f"),
    lose_a_server: ("design", "The design asks for gpu002, which the plan lacks"),
    lose_uplinks: ("design", "f-leaf01 has 2 uplinks, and f is sized for 4"),
    cross_rails: ("design", "is on the wrong rail"),
    relabel_a_cable: ("compatibility", "C00001 is labelled dac, but its part"),
    relabel_a_part: ("compatibility", "which no passive copper cable is"),
    call_a_server_future: ("design", "gpu002:1 has no link"),
    call_a_cable_stock: ("design", "C00001 is left off the order"),
    another_model: ("design", "gpu001 is a other server, and the design asks for a box server"),
}


@pytest.mark.parametrize("edit", EDITS, ids=lambda edit: edit.__name__)
def test_a_wrong_plan_is_an_error_and_its_paper_is_stamped(stored, judged, printed, edit):
    plan, (rule, words) = stored(two_rails()), EDITS[edit]
    edit(plan)
    errors = [each for each in judged(plan) if each["severity"] == "error"]
    assert {each["rule"] for each in errors} == {rule}
    assert words in errors[0]["message"]
    status, files = printed(plan, "cutsheets")
    assert status == 1
    assert all("NOT FOR ORDER" in page for page in text_of(files["cutsheets.pdf"]))


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"media": ["DAC", "SR"]}, "is AOC, and `media` allows DAC or SR"),
        ({"gbps": 200}, "is 400G ethernet, and the design asks for 200G ethernet"),
        ({"style": "structured"}, "takes no trunk, and its `cabling` is structured"),
    ],
)
def test_a_link_is_held_to_its_request(stored, judged, asked, words):
    plan = stored(apart(10, media=["AOC"]))
    plan["asked"]["links"][0]["request"] |= asked
    assert [(each["rule"], words in each["message"]) for each in judged(plan)] == [("design", True)]


def test_a_listed_link_that_is_lost_or_added(stored, judged):
    plan = stored(apart(10))
    lost, added = deepcopy(plan), deepcopy(plan)
    without(lost, lambda link: True)
    added["asked"]["links"] = []
    assert "lists a link from a:1 to b:1, which the plan lacks" in judged(lost)[0]["message"]
    assert "does not ask for L00001" in judged(added)[0]["message"]


def test_the_ratio_is_worked_out_from_the_links(stored, judged):
    plan = stored(two_rails(oversubscription="2:1"))
    plan["asked"]["fabrics"][0]["oversubscription"] = plan["fabrics"][0]["oversubscription"] = 1.5
    assert [(each["rule"], each["severity"]) for each in judged(plan)] == [
        ("design", "error"),
        ("bisection", "warning"),
    ]


def test_a_server_outside_the_racks_of_its_group(stored, judged):
    design = two_rails()
    design["servers"]["gpu"]["racks"] = ["A01"]
    plan = stored(design)
    plan["devices"][0] |= {"rack": "A04", "u": 1}
    assert any("In A04, gpu001 is at U1 though the design puts it in A01" in each["message"] for each in judged(plan))


def test_print_measures_a_moved_device_again(stored, printed):
    """Between boxes at U41, 10 m apart, a cable is 13.804 m as laid. Ten units lower, it is 0.444 m more."""
    plan = stored(apart(10, media=["AOC"]))
    plan["devices"][0]["u"] = plan["asked"]["devices"][0]["position"]["u"] = 31
    plan["asked"]["devices"][1]["position"]["u"] = 41
    status, files = printed(plan, "tables")
    (cable,) = json.loads(files["plan.json"])["cables"]
    assert status == 0
    assert (cable["route_m"], cable["needed_m"]) == pytest.approx((14.248, 14.248 * 1.05 + 1), abs=0.0015)
    assert float(rows(files["cables.csv"])[0]["needed_m"]) == cable["needed_m"]


def test_a_device_moved_to_another_rack_changes_its_cables_bundle(stored, printed):
    design = apart(10)
    design["floorplan"]["racks"].append({"name": "R", "at": [5, 0]})
    plan = stored(design)
    plan["devices"][1]["rack"] = "R"
    status, files = printed(plan, "tables,cutsheets,labels,drawings,report,exports")
    assert (status, [each["racks"] for each in json.loads(files["plan.json"])["bundles"]]) == (1, [["P", "R"]])


def test_a_link_whose_cables_lead_nowhere_keeps_no_figures_and_still_prints(stored, printed):
    plan = stored(apart(30, "qm9700", "1/1", cabling="structured"))
    plan["plates"].pop()
    status, files = printed(plan, "tables,cutsheets,labels,drawings,report,exports")
    (link,) = json.loads(files["plan.json"])["links"]
    assert (status, link["length_m"], link["loss_db"]) == (1, None, None)


def test_growth_faults_are_worked_out_again(stored, judged):
    """A 3 mm cord is 7.07 mm2, and the tray has 6% of 400 mm2 left: room for three links, and not for four."""
    design = fabric(apart(10)["floorplan"], 2, **SMALL | {"ports": ["1"], "rails": 1}, size_for=4, media=["DR"])
    design["floorplan"]["trays"][0] |= {"width": 0.02, "depth": 0.02, "filled": "34%"}
    design["servers"]["gpu"]["racks"] = ["P"]
    plan = stored(design | {"devices": [{"name": "f-leaf01", "rack": "Q"}]})
    (finding,) = judged(plan)
    assert finding["rule"] == "growth" and "would break `tray-fill`" in finding["message"]
    hidden, mended = deepcopy(plan), deepcopy(plan)
    hidden["growth"]["faults"] = []
    mended["trays"][0]["filled"] = 0.3
    assert (judged(hidden), judged(mended)) == ([finding], [])
    mended["growth"]["cabling"]["links"] = []
    assert "would break `design`: gpu003:1 has no link" in judged(mended)[0]["message"]


def test_stored_heights_and_link_figures_are_put_right(stored, printed):
    """A box is 1U. Its 20 m AOC is sold up to 30 m."""
    plan = stored(apart(10, media=["AOC"]))
    plan["devices"][0]["height_u"] = 9
    plan["links"][0] |= {"media": "DAC", "length_m": 1, "reach_m": 2}
    status, files = printed(plan, "tables")
    again = json.loads(files["plan.json"])
    assert (status, again["devices"][0]["height_u"]) == (0, 1)
    assert [again["links"][0][key] for key in ("media", "length_m", "reach_m")] == ["AOC", 20, 30]
