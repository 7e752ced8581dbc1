import errno
import json
import os
import threading
from itertools import count
from pathlib import Path

import pytest
from filelock import FileLock

from trayline.model.errors import InputError
from trayline.write import folder
from trayline.write.folder import MANIFEST, publish

OLD = {"plan.json": b"old plan", "bom.csv": b"old bom", "labels.pdf": b"old labels"}
NEW = {"plan.json": b"new plan", "bom.csv": b"new bom", "layout.dxf": b"new drawing"}


def visible(out):
    """Without the copies of earlier plans."""
    files = (path for path in out.iterdir() if not path.name.startswith((".", "plan-")))
    return {path.name: path.read_bytes() for path in files}


def plans(out):
    return {path.read_bytes() for path in out.glob("plan*.json")}


@pytest.fixture
def out(tmp_path):
    publish(tmp_path / "out", OLD)
    return tmp_path / "out"


def test_our_stale_files_go_and_others_stay(out):
    (out / "notes.txt").write_bytes(b"mine")
    assert publish(out, NEW, force=True).removed == ("labels.pdf",)
    assert visible(out) == NEW | {"notes.txt": b"mine"}


@pytest.mark.parametrize(("name", "words"), [("bom.csv", "has been edited"), ("layout.dxf", "did not write")])
def test_somebodys_work_is_replaced_only_by_force(out, name, words):
    (out / name).write_bytes(b"mine")
    with pytest.raises(InputError, match=f"(?s){words}.*--force"):
        publish(out, NEW)
    assert visible(out) == OLD | {name: b"mine"}
    publish(out, NEW, force=True)
    assert visible(out) == NEW


def test_an_edited_stale_file_is_removed_only_by_force(out):
    (out / "labels.pdf").write_bytes(b"mine")
    assert publish(out, NEW).kept == publish(out, NEW).kept == ("labels.pdf",)
    assert visible(out) == NEW | {"labels.pdf": b"mine"}
    publish(out, NEW, force=True)
    assert visible(out) == NEW


def test_a_damaged_manifest_vouches_for_nothing(out):
    (out / MANIFEST).write_text("{")
    with pytest.raises(InputError, match="did not write"):
        publish(out, NEW)
    assert visible(out) == OLD


def test_a_manifest_cannot_name_a_file_elsewhere(out):
    (out.parent / "x").write_bytes(OLD["bom.csv"])
    files = json.loads((out / MANIFEST).read_text())["files"]
    (out / MANIFEST).write_text(json.dumps({"files": files | {"../x": files["bom.csv"], "..": "0"}}))
    publish(out, NEW, force=True)
    assert (out.parent / "x").exists()


def test_a_folder_in_the_way_is_never_removed(out):
    (out / "layout.dxf").mkdir()
    with pytest.raises(InputError, match="a folder has this name"):
        publish(out, NEW, force=True)


@pytest.mark.parametrize(
    "failure", [OSError(errno.ENOSPC, "No space left on device"), PermissionError(13, "In use"), KeyboardInterrupt()]
)
def test_a_failure_at_any_step_leaves_the_old_package_whole(out, monkeypatch, failure):
    before = {path.name: path.read_bytes() for path in out.iterdir()}
    for step in count():
        calls = count()

        def failing(real, step=step, calls=calls):
            def call(*arguments):
                if next(calls) == step:
                    raise failure
                return real(*arguments)

            return call

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", failing(os.fsync))
            patch.setattr(Path, "replace", failing(Path.replace))
            try:
                publish(out, NEW)
                break
            except (InputError, KeyboardInterrupt):
                assert {path.name: path.read_bytes() for path in out.iterdir()} == before
    assert step >= 13
    assert visible(out) == NEW


def killed_at(step, out, files):
    """Whether a run in another process was still at work at its nth change to the disk, and was killed there."""
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == 9
    calls = count()
    for name in ("replace", "fsync", "unlink", "rmdir", "mkdir"):
        real = getattr(os, name)
        setattr(os, name, lambda *a, real=real, **k: os._exit(9) if next(calls) == step else real(*a, **k))
    try:
        publish(out, files)
    finally:
        os._exit(0)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="processes cannot be forked")
def test_an_issued_plan_survives_a_kill_at_any_step_and_another_in_the_next_run(tmp_path):
    third = {"plan.json": b"third plan", "exports/a.dot": b"third"}
    for step in count():
        publish(out := tmp_path / str(step), OLD)
        if not killed_at(step, out, NEW):
            break
        assert any(visible(out).items() <= each.items() for each in (OLD, NEW))  # never a mixture
        assert ("plan.json" in visible(out), OLD["plan.json"] in plans(out)) == (True, True)
        killed_at(step % 13, out, NEW)  # while it takes back the first
        assert ("plan.json" in visible(out), OLD["plan.json"] in plans(out)) == (True, True)
        (out / "other.csv").write_bytes(b"mine")
        with pytest.raises(InputError, match="did not write"):
            publish(out, {"other.csv": b""})
        assert visible(out) in [each | {"other.csv": b"mine"} for each in (OLD, NEW)]
        publish(out, third)
        assert plans(out) >= {OLD["plan.json"], third["plan.json"]}
    assert step > 25


def test_a_copy_takes_no_other_files_name(out):
    first = publish(out, NEW).earlier_plan
    first.write_bytes(b"mine")
    publish(out, OLD)
    second = publish(out, NEW).earlier_plan
    assert (first.read_bytes(), second.read_bytes()) == (b"mine", OLD["plan.json"])
    assert publish(out, NEW).earlier_plan is None


def test_a_writer_may_have_a_folder_of_its_own(out):
    publish(out, NEW | {"kits/A01.csv": b"kit"})
    assert (out / "kits/A01.csv").read_bytes() == b"kit"
    assert (publish(out, NEW).removed, visible(out)) == (("kits/A01.csv",), NEW)


def test_a_run_that_cannot_have_the_folder_changes_nothing(out, monkeypatch):
    monkeypatch.setattr(folder, "_WAIT_S", 0.05)
    with FileLock(out / ".trayline-lock"), pytest.raises(InputError, match="another run"):
        publish(out, NEW)
    assert visible(out) == OLD


def test_runs_at_once_leave_one_whole_package(out):
    packages = [dict.fromkeys(NEW, str(number).encode() * 100_000) for number in range(4)]
    runs = [threading.Thread(target=publish, args=(out, package)) for package in packages]
    for each in runs:
        each.start()
    for each in runs:
        each.join()
    assert visible(out) in packages
    assert plans(out) == {each["plan.json"] for each in (OLD, *packages)}
