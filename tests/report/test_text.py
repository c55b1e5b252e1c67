import re
from pathlib import Path

import pytest

from tf_migrate.cli.flags import FORMATS
from tf_migrate.findings import Kind, Location, Severity
from tf_migrate.result import Result

from .samples import AWKWARD, BROKEN, MAIN, bare, migration, pending, saying_everywhere, written


def test_a_run_ends_with_what_changed_what_is_left_and_what_to_type():
    assert written(migration(), "text") == """\
infra/main.tf:1:3: warning[zone-order]: orders has 2 zones
infra/main.tf:2:1: warning[zone-order]: stock has 3 zones
  help: Check the plan.

infra/outputs.tf: note[name-taken]: orders is now orders_2

Rewrote 2 files:
  infra/main.tf:2: old becomes new
  and with them: infra/outputs.tf

Left for you: 2 warnings, 1 note. The plan may hold more than moves: \
do not apply before `tf-migrate verify` or `plan`.
Next:
  tf-migrate plan --fix
"""


def test_pending_changes_start_with_the_command_that_writes_them():
    result = migration()
    result.findings.clear()
    report = pending(result, "text")
    assert report.startswith("Would rewrite 2 files:\n")
    assert "Next:\n  tf-migrate rewrite\n  tf-migrate plan\n" in report
    assert "do not apply" not in report


def test_nothing_to_do_is_one_line():
    assert written(Result(), "text") == "Nothing to migrate.\n"


def test_a_failure_is_not_called_nothing_to_migrate():
    report = written(Result(findings=[BROKEN.at(Location(MAIN), "is not UTF-8")]), "text")
    assert report.endswith("Left for you: 1 error.\nNo file was changed.\n")


def test_another_command_supplies_its_own_ending():
    report = bare(Result(), closing=("Only moves.",), commands=("terraform apply tfplan",))
    assert report == "Only moves.\nNext:\n  terraform apply tfplan\n"


@pytest.mark.parametrize(
    ("source", "column", "shown", "indent"),
    [
        ("a = ?", 5, "a = ?", 4),
        ("\ufeffa = ?\r", 5, "a = ?", 4),
        ("\ta = ?", 6, "    a = ?", 8),
        ('"東京e\u0301" ?', 8, '"東京e\u0301" ?', 8),
        ("a =", 4, "a =", 3),
        ("x" * 500 + "?" + "y" * 500, 501, f"...{'x' * 60}?{'y' * 59}...", 63),
    ],
)
def test_the_caret_stands_under_the_fault(source, column, shown, indent):
    report = bare(Result(findings=[BROKEN.at(Location(MAIN, 12, column), "why", source)]))
    assert report.split("\n")[1:3] == [f"  12 | {shown}", f"     | {' ' * indent}^"]


def test_a_long_remedy_wraps_but_its_commands_stay_whole():
    kind = Kind("long", Severity.ERROR, "Long.", "Then run `terraform init -upgrade` again. " * 9)
    report = bare(Result(findings=[kind.at(Location(MAIN), "why")]))
    assert report.count("`terraform init -upgrade`") == 9
    assert max(map(len, report.split("\n"))) <= 100


def test_paths_are_relative_to_the_working_directory_where_they_can_be(tmp_path):
    inside, outside = tmp_path / "a.tf", tmp_path.parent / "b.tf"
    paths = [inside, outside, Path("::c.tf")]
    report = bare(Result(findings=[BROKEN.at(Location(path, 1), "why") for path in paths]))
    assert re.findall(r"(.*):1: ", report) == ["a.tf", outside.as_posix(), "./::c.tf"]


def test_colour_is_added_only_when_asked_and_changes_no_word():
    plain, coloured = bare(migration()), bare(migration(), colour=True)
    assert "\x1b" not in plain
    assert "\x1b[1;33mwarning[zone-order]\x1b[0m" in coloured
    assert re.sub("\x1b\\[[0-9;]*m", "", coloured) == plain


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("text", [*AWKWARD, "latin-1 name \udce9"])
def test_no_format_prints_a_control_character(text, format):
    assert all(line.isprintable() for line in pending(saying_everywhere(text), format).split("\n"))


@pytest.mark.parametrize("text", AWKWARD)
def test_a_ci_log_finds_no_command_in_the_text_report(text):
    assert not re.search(r"^\s*::|##\[", pending(saying_everywhere(text), "text"), re.MULTILINE)
