"""The ordinary job: a cut sheet and a rack list in, and the order and the labels out, with no YAML typed."""

import csv
import json
from collections import Counter

import openpyxl
import pytest
import xlsxwriter
import yaml
from papers import text_of

JUNIPER = """\
Cage 12 uplinks;;;;;;;;;;;;
Cable No.;From Rack;From RU;From Host;From Model;From Port;To Rack;To RU;To Host;To Model;To Port;Optic;Length
K-01;A1;42;qfx-a;QFX5120-48Y;et-0/0/48;B2;42;spine-1;QFX5120-32C;et-0/0/0;100GBASE-FR1;20 m
K-02;A1;42;qfx-a;QFX5120-48Y;et-0/0/49;B2;40;spine-2;QFX5120-32C;et-0/0/0;100G PSM4;
K-03;B2;42;spine-1;QFX5120-32C;et-0/0/4:0;B2;10;db-1;ProLiant DL380;ens1f0;100G to 4x25G breakout DAC;
K-04;B2;42;spine-1;QFX5120-32C;et-0/0/4:1;B2;12;db-2;ProLiant DL380;ens1f0;100G to 4x25G breakout DAC;
K-05;A1;42;qfx-a;QFX5120-48Y;xe-0/0/0;A2;40;carrier;LC patch panel;7;10G-LR;
"""
CISCO = """\
Label,A Cabinet,A U,A Device,A Model,A Interface,Z Cabinet,Z U,Z Device,Z Model,Z Interface,Speed,Cable Type,Colour
N1001,A1,40,n9k-1,N9K-C93180YC-FX,Eth1/49,B1,40,agg-1,N9K-C9336C-FX2,Eth1/1,40G,40G BiDi,
N1002,A1,40,n9k-1,N9K-C93180YC-FX,Eth1/1,A1,20,esx-1,UCS C220,LOM1,10G,10GBASE-T,blue
N1003,B1,40,agg-1,N9K-C9336C-FX2,Eth1/9/1,B1,20,esx-2,UCS C240,VIC1,25G,DAC,
N1004,B1,40,agg-1,N9K-C9336C-FX2,Eth1/9/2,B1,22,esx-3,UCS C240,VIC1,25G,DAC,
N1005,A1,40,n9k-1,N9K-C93180YC-FX,Console,A1,42,ts-1,C1100TG,1,9600,rollover,
N1006,A1,40,n9k-1,N9K-C93180YC-FX,PSU1,A1,0,pdu-1,AP8941,3,,C13-C14,
"""
RACKS = "Rack,Row,Position\nA1,A,1\nA2,A,2\nB1,B,1\nB2,B,2\n"


def table(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


@pytest.fixture
def job(run, tmp_path):
    """Runs the two commands, and gives the status, the plan and the package's folder."""

    def both(links, racks=RACKS):
        paths = []
        for name, given in (("links.csv", links), ("racks.csv", racks)):
            if isinstance(given, str):
                (tmp_path / name).write_text(given, encoding="utf-8")
            paths.append(tmp_path / name if isinstance(given, str) else given)
        assert run("init", tmp_path / "job", "--links", paths[0], "--floorplan", paths[1])[0] == 0
        out = tmp_path / "job/out"
        status = run("plan", tmp_path / "job/design.yaml", "-o", out, "--only", "tables,labels")[0]
        return status, json.loads((out / "plan.json").read_text(encoding="utf-8")), out

    return both


def ordered(out, *categories):
    found = Counter()
    for line in table(out / "bom.csv"):
        if line["category"] in categories:
            found[line["part"], line["coded_for"]] += int(line["qty"])
    return found


def test_the_cage(shared, job, run):
    folder = shared / "cases/cut-sheets/cage"
    status, plan, out = job(folder / "cutsheet.xlsx", folder / "racks.xlsx")
    _, _, head, *rows = openpyxl.load_workbook(folder / "cutsheet.xlsx").active.values
    rows = [row for row in rows if row[0] and row[1]]
    bom, labels = table(out / "bom.csv"), Counter(each["line1"] for each in table(out / "labels.csv"))
    assert (status, len(rows), len(plan["links"])) == (0, 202, 202)
    assert (
        "0 cables to pull, 0 to move and 0 to remove"
        in run("check", out / "../design.yaml", "--from", out / "plan.json")[1]
    )
    assert all(labels[row[0]] for row in rows)

    def many(*words):
        return sum(int(line["qty"]) for line in bom if all(each in line["description"] for each in words))

    assert (many("rollover", "black"), many("4 x LC splitter") + many("4 x 25G")) == (2, 2)
    assert (many("10GBASE-LR"), many("LC cord", "OS2", "yellow")) == (2, 2)
    assert many("Category 6") == many("Category 6", "green") == sum(row[11] == "1G" for row in rows)
    assert {line["category"] for line in bom}.isdisjoint({"switch", "panel", "plate"})
    assert all(line["coded_for"] for line in bom if line["category"] in ("module", "dac", "aoc"))
    assert [each["u"] for each in plan["devices"] if each["name"].startswith("pdu")] == [0] * 8
    assert {"proposed-trays", "assumed", "unread"} == {each["rule"] for each in plan["findings"]}
    assert len(plan["findings"]) < 10

    _, _, back, *planned = openpyxl.load_workbook(out / "cutsheet-planned.xlsx").active.values
    planned = [row for row in planned if row[0] and row[1]]
    assert (back[: len(head)], [row[: len(head)] for row in planned]) == (head, rows)
    assert all(row[len(head)] == row[0] and row[len(head) + 1] >= row[len(head) + 2] for row in planned)


def test_a_sheet_in_junipers_style(job):
    status, plan, out = job(JUNIPER)
    assert ordered(out, "module", "dac") == {
        ("100G-FR1-QSFP28", "Juniper"): 2,
        ("MMS1C10-CM", "Juniper"): 2,  # PSM4
        ("10G-LR-SFP", "Juniper"): 1,
        ("MCP7F00-A", "Juniper to ProLiant"): 1,
    }
    lengths = {each["id"]: each["length_m"] for each in plan["cables"]}
    assert (status, sorted(lengths), lengths["K-01"]) == (0, ["K-01", "K-02", "K-03", "K-05"], 20)


def test_a_sheet_in_ciscos_style(job):
    status, plan, out = job(CISCO)
    assert ordered(out, "module", "dac", "cat6", "console") == {
        ("40G-BIDI-QSFP", "Cisco"): 2,
        ("10G-T-SFP", "Cisco"): 1,
        ("CAT6A", ""): 1,
        ("MCP7F00-A", "Cisco to UCS"): 1,
        ("CONSOLE-ROLLOVER", ""): 1,
    }
    assert (status, sorted(each["id"] for each in plan["cables"])) == (0, ["N1001", "N1002", "N1003", "N1005"])
    assert any("power" in each["message"] for each in plan["findings"] if each["rule"] == "unread")


def test_a_length_in_the_sheet_that_does_not_reach_is_an_error(job):
    status, plan, _ = job(JUNIPER.replace("20 m", "6 ft"))
    assert (status, [each["rule"] for each in plan["findings"] if each["severity"] == "error"]) == (1, ["too-short"])


def test_a_named_cord_and_transceiver_are_ordered(job):
    head = "A Rack,A U,A Device,A Port,A Optic,Z Rack,Z U,Z Device,Z Port,Z Optic,Cable Type\n"
    status, _, out = job(head + "A1,31,l1,4/1,MMA4Z00-NS,A1,37,s1,1/1,MMA4Z00-NS,MFP7E10-N003\n")
    lines = [(e["mpn"], e["qty"]) for e in table(out / "bom.csv") if e["category"] in ("module", "patch")]
    assert (status, lines) == (0, [("MMA4Z00-NS", "2"), ("MFP7E10-N003", "1")])


def test_a_console_and_a_pdu_are_settled_by_the_keys_that_their_findings_give(job, run):
    sheet = (
        "A Rack,A U,A Device,A Model,A Port,Z Rack,Z U,Z Device,Z Model,Z Port,Speed\n"
        "A1,40,sw,SN2201,Console,A1,42,ts,CM8116,1,9600\n"
        "A1,40,sw,SN2201,swp1,A1,,pdu-a,AP8865,Network,1G\n"
    )
    _, plan, out = job(sheet)
    fixes = " ".join(finding["fix"] for finding in plan["findings"])
    assert "`links: {console: rollover}`" in fixes and "`links: {models: {AP8865: {height_u: 0}}}`" in fixes

    design = yaml.safe_load((path := out.parent / "design.yaml").read_text(encoding="utf-8"))
    design["links"] = {"file": "links.csv", "console": "straight", "models": {"AP8865": {"height_u": 0}}}
    path.write_text(yaml.safe_dump(design), encoding="utf-8")
    said = "".join(run("plan", path, "-o", out, "--only", "tables")[1:])
    assert "console cables of" not in said and "beside the rails" not in said
    assert "CONSOLE-STRAIGHT" in {line["part"] for line in table(out / "bom.csv")}


def test_a_position_may_be_saved_with_a_decimal_point(job):
    _, plan, _ = job(CISCO, "Rack,Row,Position\nA1,A,3.0\nA2,A,1.0\nB1,B,1.0\nB2,B,2.0\n")
    east = {rack["name"]: rack["x"] for rack in plan["racks"]}
    assert east["A1"] - east["A2"] == pytest.approx(2 * 0.6)


def test_a_rack_with_a_blank_row_stands_with_those_that_are_named_like_it(job):
    _, plan, _ = job(CISCO, "Rack,Row,Position\nA1,1,1\nA2,,2\nB1,2,1\nB2,,2\n")
    assert {rack["name"]: rack["row"] for rack in plan["racks"]} == {"A1": "1", "A2": "1", "B1": "2", "B2": "2"}


HEAD = "Cable ID,A Rack,A RU,A Device,A Model,A Port,Z Rack,Z RU,Z Device,Z Model,Z Port,Speed,Cable Type,Colour\n"
ARISTA, NEXUS = "A1,42,sw1,DCS-7050SX3-48YC8", "A2,42,sw2,N9K-C9336C-FX2"


def to_a_server(model):
    rows = ((1, "25GBASE-SR"), (2, "DAC"))
    return HEAD + "".join(f"K{n},{ARISTA},Ethernet{n},A1,10,s1,{model},NIC{n},25G,{kind},\n" for n, kind in rows)


def breakout(lanes, kind="DAC"):
    return HEAD + "".join(f"K{n},{NEXUS},Eth1/20/{n},A2,{10 + n},s{n},,NIC1,25G,{kind},\n" for n in lanes)


@pytest.fixture
def revised(job, run, tmp_path):
    """Issues each sheet in turn. Gives the last one's status, messages and folder."""

    def chain(first, *later):
        job(first)
        for sheet in (first, *later):
            (tmp_path / "job/links.csv").write_text(sheet, encoding="utf-8")
            status, *said = run("issue", tmp_path / "job/design.yaml")
        return status, "".join(said), max((tmp_path / "job/issued").glob("design-?"))

    return chain


def bought(folder):
    return [line["mpn"] for line in table(folder / "bom-change.csv") if int(line["order"]) and line["part"] != "labour"]


@pytest.mark.parametrize("before", ["", "PowerEdge R760", "R760"])
def test_a_model_that_is_better_described_buys_nothing(revised, before):
    status, _, folder = revised(to_a_server(before), to_a_server("Dell PowerEdge R760"))
    assert (status, folder.name, bought(folder)) == (0, "design-B", [])
    assert not table(folder / "change-order.csv")


def test_a_server_of_another_maker_gets_plugs_that_are_coded_for_it(revised):
    _, _, folder = revised(to_a_server("Dell PowerEdge R760"), to_a_server("HPE ProLiant DL380"))
    coded = {line["coded_for"] for line in table(folder / "bom-change.csv") if int(line["order"])} - {""}
    assert coded == {"HPE ProLiant", "Arista to HPE ProLiant"}


@pytest.mark.parametrize("kind", ["DAC", "OM4"])
@pytest.mark.parametrize("chain", [("234", "2341"), ("123", "1234"), ("234", "34", "341")])
def test_a_new_row_takes_the_free_leg_of_a_built_splitter(revised, chain, kind):
    status, _, folder = revised(*(breakout(map(int, lanes), kind) for lanes in chain))
    (splitter,) = json.loads((folder / "plan.json").read_text(encoding="utf-8"))["cables"]
    assert (status, splitter["id"], sorted(splitter["leg_ids"].values())) == (
        0,
        f"K{chain[0][0]}",
        [f"K{n}" for n in sorted(chain[-1])],
    )
    assert not [line for line in table(folder / "bom-change.csv") if line["length_m"] and int(line["order"])]


def test_a_retired_id_is_not_given_to_another_cable(revised):
    both = to_a_server("")
    one = both.rpartition("K2,")[0]
    status, said, folder = revised(both, one, one + f"K2,{ARISTA},Ethernet7,A1,20,s7,,NIC1,25G,DAC,\n")
    assert (status, folder.name) == (2, "design-B")
    assert "K2 is the id of a cable that an earlier issue removed" in said


COLOURED = HEAD + "".join(
    f"K{n},{ARISTA},Ethernet{n},B1,42,sw3,DCS-7050SX3-48YC8,Ethernet{n},10G,10GBASE-LR,{colour}\n"
    for n, colour in enumerate(("", "Red", "Green"), 1)
)


def test_a_quote_prices_a_cord_in_the_sheets_colour_and_no_other(job, run):
    _, _, out = job(COLOURED)
    plain, green, red = sorted(line["mpn"] for line in table(out / "bom.csv") if line["category"] == "patch")
    (out / "../quote.csv").write_text(f"Part Number,Net Price,Currency\n{plain},77,USD\n{red},99,USD\n")
    with (out / "../design.yaml").open("a") as design:
        design.write("catalog: [quote.csv]\n")
    run("plan", out / "../design.yaml", "-o", out, "--only", "tables", "--force")
    prices = {line["mpn"]: (line["unit_price"], line["price_note"]) for line in table(out / "bom.csv")}
    assert (prices[plain], prices[red], prices[green][1]) == (("77", "as quoted"), ("99", "as quoted"), "indicative")


def test_the_store_keeps_codings_apart_and_no_label_has_a_made_up_model(job, run):
    rows = f"K1,{ARISTA},Ethernet49/1,{NEXUS},Eth1/1,100G,100GBASE-SR4,\nK2,{ARISTA},Ethernet1,A1,9,s1,,NIC1,25G,DAC,\n"
    _, _, out = job(HEAD + rows)
    run("plan", out / "../design.yaml", "-o", out, "--force")
    paper = {path.stem: " ".join(" ".join(text_of(path.read_bytes())).split()) for path in out.glob("*.pdf")}
    kits = {row["rack"]: row["description"] for row in table(out / "kits.csv") if "SR4" in row["description"]}
    assert (kits["A1"].rpartition(" for ")[2], kits["A2"].rpartition(" for ")[2]) == ("Arista", "Cisco")
    assert all(f"coded for {maker}" in paper[name] for maker in ("Arista", "Cisco") for name in ("receiving", "tags"))
    assert not any("generic-" in text for text in paper.values())


def between_switches(*cells, head="Cable Type", speed="100G"):
    """A row for each cell, between the 100G ports of two switches in one rack."""
    rows = (
        f"K{n},{NEXUS},Eth1/{n},A2,40,sw3,N9K-C9336C-FX2,Eth1/{n},{speed},{cell}\n" for n, cell in enumerate(cells, 1)
    )
    return HEAD.replace("Cable Type,Colour", head) + "".join(rows)


def cables(plan):
    return [(each["part"], each["length_m"]) for each in plan["cables"]]


@pytest.mark.parametrize("head", ["Cable Type", "Optic"])
def test_a_cable_is_obeyed_under_either_heading(job, head):
    _, plan, _ = job(between_switches("QSFP-100G-AOC15M", "DAC 3m", "MFA1A00-C030", "OS2 LC plenum 5m", head=head))
    assert [length for _, length in cables(plan)] == [15, 3, 30, 5]
    assert "ofnp" in cables(plan)[3][0]


def test_a_length_beside_an_optic_is_its_reach(job):
    _, plan, _ = job(between_switches("100G SR4 100m", "QSFP28 SMF 500m", head="Optic"))
    assert max(length for _, length in cables(plan)) <= 2
    assert any("in line 3, the length beside a transceiver" in each["message"] for each in plan["findings"])


def test_a_jacket_beside_an_optic_is_ordered(job):
    assert "ofnp" in cables(job(between_switches("100GBASE-LR4 plenum", head="Optic"))[1])[0][0]


def test_a_ditto_mark_is_the_cell_above(job):
    _, plan, _ = job(between_switches("100GBASE-LR4", '""""', "\u3003"))
    assert [each["media"] for each in plan["links"]] == ["LR"] * 3


def test_two_colours_in_a_row_are_a_question(job):
    status, plan, _ = job(between_switches("OM4 red,blue", "OM4 blue,light blue", head="Cable Type,Colour"))
    (question,) = (each["message"] for each in plan["findings"] if each["rule"] == "unsettled")
    assert (status, '"OM4 red" is not of the colour' in question) == (1, True)


@pytest.mark.parametrize(("struck", "media"), [("FK", ["LR"]), ("I", ["LR"]), ("M", ["LR", "DAC"])])
def test_what_is_struck_through_is_not_used(job, tmp_path, struck, media):
    """The second row loses its ports, its far device, or its optic."""
    book = openpyxl.Workbook()
    for row in csv.reader(between_switches("100GBASE-LR4", "100GBASE-LR4").splitlines()):
        book.active.append(row)
    for column in struck:
        book.active[f"{column}3"].font = openpyxl.styles.Font(strike=True)
    book.save(tmp_path / "links.xlsx")
    _, plan, _ = job(tmp_path / "links.xlsx")
    assert [each["media"] for each in plan["links"]] == media
    assert any("struck through" in each["message"] for each in plan["findings"])


def test_a_breakout_may_be_named_by_the_optic_of_its_legs(job):
    status, plan, _ = job(breakout(range(1, 5), "25GBASE-SR"))
    assert (status, sorted(Counter(each["part"] for each in plan["modules"]).values())) == (0, [1, 4])


def through_panels(near, tie, far):
    one, other = "A2,46,PP1,LC patch panel,1", "B1,46,PP2,LC patch panel,1"
    ends = (f"{NEXUS},Eth1/1", one), (one, other), (other, "B1,42,sw3,N9K-C9336C-FX2,Eth1/1")
    return HEAD + "".join(
        f"K{n},{a},{b},100G,{e},\n" for n, ((a, b), e) in enumerate(zip(ends, (near, tie, far), strict=True))
    )


@pytest.mark.parametrize(
    ("tie", "far", "status"),
    [("OS2", "100GBASE-FR1", 0), ("OS2", "100GBASE-LR4", 1), ("OS2", "100G CWDM4", 1), ("OM4", "100GBASE-FR1", 1)],
)
def test_the_optics_of_a_channel_through_panels_must_match(job, tie, far, status):
    found, plan, _ = job(through_panels("100GBASE-FR1", tie, far))
    assert (found, any("does not go with" in each["message"] for each in plan["findings"])) == (status, bool(status))


def test_a_link_through_panels_is_not_called_miswired(job, run, tmp_path):
    _, _, out = job(through_panels("100GBASE-LR4", "OS2", "100GBASE-LR4"))
    (tmp_path / "lldp.txt").write_text(
        "sw2# show lldp neighbors\nDevice ID            Local Intf      Hold-time  Capability  Port ID\n"
        "sw3                  Eth1/1          120        BR          Ethernet1/1\nTotal entries displayed: 1\n"
    )
    _, said, _ = run("verify", out / "plan.json", tmp_path / "lldp.txt")
    assert ("[unconfirmed]" in said, "miswired" in said) == (True, False)


def test_a_cable_that_is_bought_again_for_another_maker_is_in_the_change_order(revised):
    _, _, folder = revised(to_a_server("Dell PowerEdge R760"), to_a_server("HPE ProLiant DL380"))
    tasks = {(row["action"], row["id"]) for row in table(folder / "change-order.csv")}
    assert tasks == {(action, name) for action in ("remove", "pull") for name in ("s1", "K2")}


@pytest.mark.parametrize(
    ("words", "cord"), [("LC", "cord-lc"), ("MPO", "cord-mpo12"), ("MTP-12 OS2", "cord-mpo12-os2")]
)
def test_a_connector_asks_for_a_cord(job, words, cord):
    status, plan, _ = job(between_switches(words))
    assert (status, cables(plan)[0][0][: len(cord)]) == (0, cord)


@pytest.mark.parametrize("words", ["MPO-16 OM4", "MTP-24 OM4", "4x AOC"])
def test_a_plug_or_a_quantity_that_cannot_be_had_is_an_error(job, words):
    assert job(between_switches(words))[0] == 1


def test_columns_of_fibre_and_connector_add_to_the_cables(job):
    sheet = between_switches(
        "Fiber,OS2,LC", "Fiber,OM4,MPO", "Fiber,OM2,MPO", head="Cable Type,Fibre Type,Connector Type"
    )
    _, plan, _ = job(sheet)
    assert [part for part, _ in cables(plan)] == ["cord-lc-os2-upc", *["cord-mpo12-om4-upc"] * 2]
    assert any("OM2 of line 4 is ordered in a better grade" in each["message"] for each in plan["findings"])


def test_a_workbooks_struck_words_and_shown_units_count(job, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "links.xlsx") as book:
        sheet, struck = book.add_worksheet(), book.add_format({"font_strikeout": True})
        for nth, row in enumerate(csv.reader(between_switches("AOC,", head="Cable Type,Length").splitlines())):
            sheet.write_row(nth, 0, row)
        sheet.write_rich_string("F2", struck, "Eth1/3", ", Eth1/9")
        sheet.write_number("N2", 50, book.add_format({"num_format": '0" ft"'}))
    _, plan, _ = job(tmp_path / "links.xlsx")
    assert ([each["a"]["port"] for each in plan["links"]], cables(plan)[0][1]) == (["Ethernet1/9"], 15)


def test_two_units_with_a_slash_are_a_range(job):
    _, plan, _ = job(to_a_server("").replace("A1,10,", "A1,U12/13,"))
    assert [(each["u"], each["height_u"]) for each in plan["devices"] if each["name"] == "s1"] == [(12, 2)]


def unread(plan):
    return [each["subjects"] for each in plan["findings"] if each["rule"] == "unread"]


@pytest.mark.parametrize(("unit", "named"), [("10", 0), ("10R", 1), ("u10l", 1), ("10 RU", 0)])
def test_the_letter_after_a_unit_is_reported_as_unread(job, unit, named):
    _, plan, _ = job(to_a_server("").replace("A1,10,", f"A1,{unit},"))
    assert ([each["u"] for each in plan["devices"] if each["name"] == "s1"], len(unread(plan))) == ([10], named)


def test_a_cells_comment_is_reported_as_unread(job, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "links.xlsx") as book:
        sheet = book.add_worksheet("Row A")
        for nth, row in enumerate(csv.reader(between_switches("100GBASE-LR4").splitlines())):
            sheet.write_row(nth, 0, row)
        sheet.write_comment("F2", "moved to Eth1/12")
        sheet.write_url("A1", "https://example.com", string=between_switches("").partition(",")[0])
    _, plan, _ = job(tmp_path / "links.xlsx")
    assert (len(plan["links"]), unread(plan)) == (1, [["Row A!F2"]])
