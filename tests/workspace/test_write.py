"""Each fault is injected at every step of a write to three files in two folders."""

import errno
import itertools
import os
import signal
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tf_migrate.result import FileChange, Result
from tf_migrate.workspace import journal
from tf_migrate.workspace.load import load_groups
from tf_migrate.workspace.write import write

OLD = {"app/main.tf": b"a = 1\n", "app/outputs.tf": b"b = 1\r\n", "db/main.tf": b"c = 1"}
NEW = {name: data.replace(b"1", b"2") for name, data in OLD.items()}
DISK_CALLS = {"open", "write", "flush", "fsync", "chmod", "replace", "unlink"}


@pytest.fixture
def result(tree):
    tree.write(OLD)
    return Result([FileChange(tree.root / n, OLD[n].decode(), NEW[n].decode()) for n in OLD])


@contextmanager
def fault_at(step, fault, calls=DISK_CALLS):
    """Calls `fault` just before the built-in call of that number. Yields the calls so far."""
    seen = []

    def watch(frame, event, function):
        if event == "c_call" and function.__name__ in calls:
            seen.append(function.__name__)
            if len(seen) == step:
                fault()

    sys.setprofile(watch)
    try:
        yield seen
    finally:
        sys.setprofile(None)


def write_until_signal(result, number, step, calls=DISK_CALLS):
    """In a child process. Returns its id, or None if it finished first."""
    child = os.fork()
    if not child:
        try:
            with fault_at(step, lambda: os.kill(os.getpid(), number), calls):
                write(result)
        finally:
            os._exit(0)
    _, status = os.waitpid(child, os.WUNTRACED)
    return None if os.WIFEXITED(status) else child


def kill_between_swaps(result):
    assert write_until_signal(result, signal.SIGKILL, 2, {"replace"})


def recover(folder):
    findings = load_groups([Path(folder)], ["unmentioned"]).findings
    return [journal.recover(finding.location.path) for finding in findings]


def test_files_are_replaced_and_nothing_is_left(tree, result):
    assert write(result) is result
    assert tree.contents() == NEW


def test_permissions_survive_and_the_time_moves_on(result):
    os.chmod("app/main.tf", 0o640)
    os.utime("app/main.tf", (0, 0))
    write(result)
    assert os.stat("app/main.tf").st_mode & 0o777 == 0o640
    assert os.stat("app/main.tf").st_mtime > 0


def test_the_owner_survives(result):
    owner = (12345, 12345) if os.geteuid() == 0 else (os.geteuid(), os.getgroups()[-1])
    os.chown("db/main.tf", *owner)
    write(result)
    assert (os.stat("db/main.tf").st_uid, os.stat("db/main.tf").st_gid) == owner


def test_a_link_stays_a_link(tree):
    tree.write({"real.tf": "old", "link.tf": Path("real.tf")})
    write(Result([FileChange(Path("link.tf"), "old", "new")]))
    assert Path("link.tf").is_symlink() and tree.read("real.tf") == "new"


def test_a_read_only_file_stops_the_whole_write(tree, result, read_only):
    read_only("db/main.tf")
    written = write(result)
    [finding] = written.findings
    assert (tree.name(finding.location.path), written.files) == ("db/main.tf", [])
    assert "read-only" in finding.message and written.failed
    assert tree.contents() == OLD


@pytest.mark.parametrize("calls", [{"fsync"}, {"replace"}], ids=["staging", "swapping"])
def test_a_file_edited_since_it_was_read_is_kept(tree, result, calls):
    with fault_at(1, lambda: tree.write({"db/main.tf": "c = 9"}), calls):
        [finding] = write(result).findings
    assert "edited after it was read" in finding.message
    assert tree.contents() == {**OLD, "db/main.tf": b"c = 9"}


def test_a_file_removed_since_it_was_read_stays_removed(tree, result):
    os.remove("db/main.tf")
    os.rmdir("db")
    assert write(result).failed
    assert tree.contents() == {name: OLD[name] for name in ("app/main.tf", "app/outputs.tf")}


def test_a_full_disk_at_any_step_leaves_the_originals(tree, result):
    def fill_disk():
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    for step in itertools.count(1):
        with fault_at(step, fill_disk, {"write", "flush", "fsync", "replace"}) as seen:
            written = write(result)
        if len(seen) < step:
            break
        [finding] = written.findings
        assert (finding.name, tree.contents()) == ("write-failed", OLD), step
        assert "No space left" in finding.message
    assert step > 12


def test_ctrl_c_at_any_step_leaves_all_old_or_all_new_and_no_litter(tree, result):
    for step in itertools.count(1):
        tree.write(OLD)
        with (
            fault_at(step, lambda: signal.raise_signal(signal.SIGINT)) as seen,
            suppress(KeyboardInterrupt),
        ):
            write(result)
        if len(seen) < step:
            break
        past_last_swap = seen[:step].count("replace") == len(OLD)
        assert tree.contents() in ((OLD, NEW) if past_last_swap else (OLD,)), step
    assert step > 30


@pytest.mark.parametrize("folder", [".", "db"])
def test_after_a_kill_at_any_step_recovery_leaves_all_old_or_all_new(tree, result, folder):
    for step in itertools.count(1):
        tree.write(OLD)
        if not write_until_signal(result, signal.SIGKILL, step):
            break
        recoveries = recover(folder)
        assert {name: tree.contents()[name] for name in OLD} in (OLD, NEW), step
        recoveries += recover(".")
        assert tree.contents() in (OLD, NEW), step
        assert not any(finding.kind.fatal for finding in recoveries)
    assert step > 30


def test_a_kill_between_swaps_is_described_exactly(result):
    kill_between_swaps(result)
    loaded = load_groups([Path("db")], [""])
    [finding] = loaded.findings
    assert finding.message == "migrated: main.tf; not migrated: outputs.tf, ../db/main.tf"
    assert finding.kind.fatal and not loaded.groups


def test_recovery_works_after_the_tree_has_moved(tree, result):
    kill_between_swaps(result)
    os.mkdir("moved")
    for folder in ("app", "db"):
        os.rename(folder, f"moved/{folder}")
    recover("moved")
    assert tree.contents() == {f"moved/{name}": data for name, data in OLD.items()}


def test_recovery_keeps_an_edit_made_after_the_kill(tree, result):
    kill_between_swaps(result)
    tree.write({"app/main.tf": "a = 9\n"})
    [finding] = recover("app")
    assert (finding.name, tree.read("app/main.tf")) == ("inconsistent-files", "a = 9\n")
    assert finding.message.startswith("edited since: main.tf; migrated: main.tf; not migrated:")

    tree.write(OLD)
    recover("app")
    assert tree.contents() == OLD


def test_recovery_does_not_guess_when_the_journal_is_gone(result):
    kill_between_swaps(result)
    os.remove(f"app/{journal.NAME}")
    assert [finding.name for finding in recover("db")] == ["inconsistent-files"]


def test_a_run_still_at_work_is_left_alone(tree, result):
    child = write_until_signal(result, signal.SIGSTOP, 2, {"replace"})
    try:
        assert [finding.message for finding in recover("db")] == [
            "another run is writing these files"
        ]
        tree.write({"other/main.tf": "old"})
        overlapping = [FileChange(tree.root / "other/main.tf", "old", "new"), result.files[2]]
        assert write(Result(overlapping)).failed
    finally:
        os.kill(child, signal.SIGCONT)
        os.waitpid(child, 0)
    assert tree.contents() == {**NEW, "other/main.tf": b"old"}
