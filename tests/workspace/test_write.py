"""Each fault is injected at every step of a write to three files in two folders."""

import errno
import itertools
import json
import os
import signal
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tf_migrate import migration
from tf_migrate.result import FileChange, Result
from tf_migrate.workspace.write import journal
from tf_migrate.workspace.write.recovery import recover_all
from tf_migrate.workspace.write.write import write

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
    found = [each for each in look_at(folder) if each.name == "interrupted-write"]
    return recover_all(finding.location.path for finding in found)


def look_at(folder):
    return migration.rewrite([Path(folder)], migration.Settings()).findings


def forget_old_checksums():
    """Which the first release did not record."""
    path = Path("app", journal.NAME)
    path.write_text(json.dumps({"files": json.loads(path.read_text())["files"]}))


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


@pytest.fixture
def ctrl_c():
    """A shell starts a background job with the signal ignored."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


def test_ctrl_c_at_any_step_leaves_all_old_or_all_new_and_no_litter(tree, result, ctrl_c):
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
    [finding] = look_at("db")
    assert finding.message == "migrated: main.tf; not migrated: outputs.tf, ../db/main.tf"
    assert finding.kind.fatal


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


@pytest.mark.parametrize("damage", [b"", b"a =", b"\0" * 6])
@pytest.mark.parametrize("is_released", [False, True])
def test_a_damaged_old_copy_is_never_put_back(tree, result, damage, is_released):
    kill_between_swaps(result)
    if is_released:
        forget_old_checksums()
    tree.write({"app/.main.tf.tf-migrate-old": damage})
    [finding] = recover(".")
    assert "main.tf cannot be proved whole" in finding.message and not finding.kind.fatal
    assert tree.contents() == NEW


@pytest.mark.parametrize("name", ["db/.main.tf.tf-migrate-new", "db/main.tf"])
def test_nothing_is_replaced_if_neither_way_is_proved(tree, result, name):
    kill_between_swaps(result)
    os.utime("db/.main.tf.tf-migrate-old", (0, 0))
    tree.write({"app/.main.tf.tf-migrate-old": "", name: "c"})
    before = tree.contents()
    assert [finding.name for finding in recover(".")] == ["inconsistent-files"]
    assert tree.contents() == before


def test_a_kill_while_undoing_is_still_a_partial_write(tree, result):
    kill_between_swaps(result)
    for name in ("app/.outputs.tf", "db/.main.tf"):  # As after their swap was undone.
        os.remove(f"{name}.tf-migrate-new")
        os.remove(f"{name}.tf-migrate-old")
    recover(".")
    assert tree.contents() == OLD


@pytest.mark.parametrize(
    "record", ["", '{"files": {"ma', '{"files": 3}', '{"files": {"": 1}}', "[]", '{"see": 1}']
)
def test_a_damaged_journal_is_said_and_kept(tree, result, record):
    kill_between_swaps(result)
    tree.write({f"app/{journal.NAME}": record})
    before = tree.contents()
    [finding] = recover(".")
    assert finding.name == "inconsistent-files" and "this record is damaged" in finding.message
    assert tree.contents() == before


def test_a_damaged_pointer_is_cleared_with_its_journal(tree, result):
    kill_between_swaps(result)
    tree.write({f"db/{journal.NAME}": ""})
    assert not any(finding.kind.fatal for finding in recover("."))
    assert tree.contents() == OLD


def test_a_folder_that_cannot_be_written_is_named(tree, result, monkeypatch):
    def refuse(path, mode="r", *arguments, real=Path.open, **keywords):
        if mode == "x":
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return real(path, mode, *arguments, **keywords)

    monkeypatch.setattr(Path, "open", refuse)
    [finding] = write(result).findings
    assert (finding.name, tree.name(finding.location.path)) == ("write-failed", "db")
    assert tree.contents() == OLD
