"""The editor's server: whom it answers, what it does when the files change under it, and its runs."""

import json
import re
import signal
import socket
import time
from functools import partial
from urllib.parse import urlsplit

import psutil
import pytest
from browsers import served
from editors import DESIGN, FLOORPLAN, Client, add, eventually, field, serving, small_design, to
from halls import ROOT

from trayline.model.design import Strategy
from trayline.model.errors import InputError
from trayline.web import session, work

RENAME = field("design", "", "name", "Large")


@pytest.fixture
def design(tmp_path):
    return small_design(tmp_path)


@pytest.fixture
def editor(design):
    with serving(design) as client:
        yield client


def cost(state):
    return int(state["tiles"][0]["words"].replace(",", ""))


def test_only_its_own_page_is_answered(editor, design):
    body = {"version": editor.get("/state")["version"], "commands": [RENAME]}
    strangers = [
        {"host": f"other.test:{editor.port}"},
        {"host": "127.0.0.1"},
        {"origin": "http://other.test"},
        {"origin": "null"},
        {"origin": f"http://127.0.0.1:{editor.port + 1}"},
        {"sec_fetch_site": "cross-site"},
        {"sec_fetch_site": "same-site"},
    ]
    for headers in strangers:
        asked = [editor.ask(path, **headers) for path in ("/", "/state", "/hall", "/plan")]
        asked += [editor.ask(path, body, **headers) for path in ("/edit", "/undo", "/package")]
        assert {status for status, _ in asked} == {403}, headers
    assert editor.ask("/edit", body, content_type="text/plain")[0] == 403
    assert design.read_text() == DESIGN
    assert editor.ask("/", sec_fetch_site="cross-site", sec_fetch_dest="document")[0] == 200  # a link to the editor
    own = f"localhost:{editor.port}"
    assert editor.ask("/edit", body, host=own, origin=f"http://{own}", sec_fetch_site="same-origin")[0] == 200


def test_no_file_is_served_and_nonsense_is_refused(editor, design):
    for path in ("/design.yaml", "/../design.yaml", "/%2e%2e/floorplan.yaml", "/out/plan.json"):
        assert editor.ask(path)[0] == 404
    assert editor.ask("/edit")[0] == 405
    assert editor.ask("/edit", "{")[0] == editor.send("edit", {"do": "run"})[0] == 400
    assert editor.send("edit", {"do": "add", "kind": "rack", "points": [[float("nan"), 0]]})[0] == 400
    status, answer = editor.send("edit", field("tray", "TA", "width", "wide"))
    assert status == 422 and "wide" in answer["refusal"]
    assert (editor.get("/length?text=10+ft"), editor.ask("/length?text=far")[0]) == (pytest.approx(3.048), 422)
    assert design.with_name("floorplan.yaml").read_text() == FLOORPLAN


def test_figures_follow_a_change_and_undo_restores_every_byte(editor, design):
    before = cost(editor.settled())
    editor.change(field("servers", "gpu", "count", "12"))
    after = editor.settled()
    assert cost(after) > before and after["tiles"][0]["change"] == f"+{cost(after) - before:,}"
    editor.change(field("tray", "TA", "height", "2"))
    assert "New: tray-clash" in editor.settled()["difference"]
    editor.send("undo")
    editor.send("undo")
    assert (design.read_text(), design.with_name("floorplan.yaml").read_text()) == (DESIGN, FLOORPLAN)
    assert cost(state := editor.settled()) == before and "Cleared: tray-clash" in state["difference"]
    editor.send("redo")
    assert "count: 12" in design.read_text()


def test_a_change_in_a_text_editor_is_shown_and_never_overwritten(editor, design):
    editor.change(RENAME)
    seen = editor.settled()
    design.write_text(theirs := DESIGN.replace("count: 8", "count: 4"))
    for action, commands in (("edit", [RENAME]), ("undo", [])):
        assert editor.send(action, *commands, version=seen["version"])[0] == 409
    editor.send("undo")
    assert design.read_text() == theirs
    assert cost(editor.settled()) < cost(seen)
    editor.change(RENAME)
    assert design.read_text() == theirs.replace("Small", "Large")


def test_an_input_error_is_shown_at_its_place_and_can_be_mended(tmp_path):
    design = small_design(tmp_path, DESIGN.replace("qm9700", "qm970"))
    with serving(design) as editor:
        (problem,) = editor.settled()["problems"]
        assert [problem[key] for key in ("line", "form", "field")] == [14, ["fabrics", "f"], "leaf.model"]
        assert [14, "    leaf: qm970  # as quoted"] in problem["lines"]
        assert len(editor.get("/hall")["floor"]["racks"]) == 6
        editor.change(field("fabrics", "f", "leaf.model", "qm9700"))
        assert editor.settled()["problems"] == []
        for broken in ("name: [\n", "", "- a\n", "floorplan: 3\nservers: x\nfabrics: [1]\ndevices: {a: b}\n"):
            design.write_text(broken)
            assert editor.settled()["problems"][0]["where"].startswith("design.yaml")
            assert editor.send("edit", field("servers", "gpu", "count", "1"))[0] == 422
            assert design.read_text() == broken
        design.unlink()
        assert editor.settled()["problems"] and editor.send("edit", RENAME)[0] == 422 and not design.exists()


def test_proposed_trays_become_the_floorplans_own(tmp_path):
    design = small_design(tmp_path, floorplan=FLOORPLAN.partition("trays:")[0])
    with serving(design) as editor:
        before = cost(editor.settled())
        editor.change(*dict(editor.get("/plan")["remedies"])["proposed-trays"][0]["commands"])
        assert cost(state := editor.settled()) == before and state["difference"] == "Cleared: proposed-trays."


def test_a_tray_that_is_drawn_joins_those_that_are_proposed(tmp_path):
    with serving(small_design(tmp_path, floorplan=FLOORPLAN.partition("trays:")[0])) as editor:
        editor.settled()
        editor.change(add("tray", (4, 3), (4, 7)))
        editor.settled()
        assert {each["name"] for each in editor.get("/hall")["floor"]["trays"]} == {"TA", "T1"}


def test_a_second_delete_before_the_hall_is_read_again_does_nothing(editor, design):
    editor.change(add("tray", (2, 3), (2, 7)))
    editor.settled()
    for _ in range(2):
        editor.change(to("delete", "tray", "T1"))
    assert design.with_name("floorplan.yaml").read_text() == FLOORPLAN


def stuck_on_nine(project, tell):
    """As a run on a very large design, it does not end while the test lasts."""
    if "count: 9" in project.design.read_text():
        tell(work.Stage(str(psutil.Process().pid)))
        time.sleep(600)
    return work.plan_for_page(project, tell)


def test_a_newer_change_stops_the_older_run(design, monkeypatch):
    monkeypatch.setattr(session, "plan_for_page", stuck_on_nine)
    with serving(design) as editor:
        editor.change(field("servers", "gpu", "count", "9"))
        older = int(eventually(lambda: (stage := editor.get("/state")["stage"]).isdecimal() and stage))
        editor.change(field("servers", "gpu", "count", "10"))
        state = editor.settled()
        assert state["plan"] == state["version"] and len(editor.get("/plan")["links"]["rows"]) == 10
        eventually(lambda: not psutil.pid_exists(older))


def killed(project, tell):
    psutil.Process().kill()


def test_a_run_that_is_killed_is_reported(design):
    heard = []
    session.start_run(killed, work.Project(design, design.parent), lambda run, news: heard.append(news)).wait()
    assert isinstance(heard[0], InputError) and "without a result" in str(heard[0])


def when_told(flag, project, tell):
    """As a run on a design that is large enough for provisional figures."""
    eventually(flag.exists)
    return work.plan_for_page(project, tell)._replace(strategy=Strategy.CENTRAL)


def test_provisional_figures_come_first_and_both_differ_from_the_plan_before(run, tmp_path, monkeypatch):
    design, flag = small_design(tmp_path, DESIGN.replace("middle-of-row", "auto")), tmp_path / "flag"
    monkeypatch.setattr(session, "plan_for_page", partial(when_told, flag))
    flag.touch()
    with serving(design) as editor:
        before = cost(editor.settled())
        flag.unlink()
        editor.change(field("servers", "gpu", "count", "12"))
        early = eventually(lambda: (state := editor.get("/state"))["provisional"] and state)
        flag.touch()
        final = editor.settled()
    assert early["stage"] and early["plan"] == early["version"] and not final["provisional"]
    assert cost(final) == round(json.loads(run("check", design, "--json")[1])["totals"]["cost"])
    assert [each["tiles"][0]["change"] for each in (early, final)] == [f"+{cost(e) - before:,}" for e in (early, final)]


@pytest.mark.slow
def test_a_large_plan_names_the_pattern_that_won(monkeypatch):
    monkeypatch.setattr(work, "_SLOW_LINKS", 1000)
    planned = work.plan_for_page(work.Project(ROOT / "templates/ndr-pod.yaml", ROOT), lambda news: None)
    chosen = re.search(r"which chose ([a-z-]+)", planned.contents)
    assert planned.strategy == (chosen and chosen[1])


@pytest.mark.slow
def test_the_package_is_that_of_plan_and_spares_an_edited_file(editor, design, run, tmp_path):
    def files(folder):
        return {e.relative_to(folder): e.read_bytes() for e in folder.rglob("[!.]*") if e.is_file()}

    editor.send("package")
    assert not editor.settled()["package"]["failed"]
    run("plan", design, "-o", tmp_path / "other")
    assert files(tmp_path / "out") == files(tmp_path / "other") != {}
    (tmp_path / "out/bom.csv").write_text("mine")
    editor.send("package")
    package = editor.settled()["package"]
    assert package["failed"] and "bom.csv" in package["notes"][0] and (tmp_path / "out/bom.csv").read_text() == "mine"


def test_the_command_refuses_a_missing_design_and_a_port_in_use(design, run):
    status, _, said = run("serve", design.with_name("absent.yaml"))
    assert status == 2 and "absent.yaml" in said
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, said = run("serve", design, "--port", taken.getsockname()[1])
    assert status == 2 and "--port" in said


@pytest.mark.slow
def test_the_command_listens_on_loopback_revises_a_plan_and_leaves_no_process(design, run, tmp_path):
    run("plan", design, "-o", tmp_path / "old", "--only", "plan")
    with served(design, "--from", tmp_path / "old/plan.json") as (process, url):
        editor, own = Client(urlsplit(url).port), psutil.Process(process.pid)
        editor.change(field("servers", "gpu", "count", "9"))
        editor.settled()
        assert "pull" in {action for action, *_ in editor.get("/plan")["tasks"]["rows"]}
        assert {each.laddr.ip for each in own.net_connections() if each.status == "LISTEN"} == {"127.0.0.1"}
        editor.change(field("servers", "gpu", "count", "10"))
        children = own.children(recursive=True)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    eventually(lambda: all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in children))
