"""What a person changed, in the code or in Atlas, is never settled by `--fix` alone."""

import json

import pytest

from .plans import change, cluster, moved, plan, region, shard, zones
from .sources import ADDRESS, repeated, resource

ADOPT = f"--adopt={ADDRESS}"
PROTECTED = resource("termination_protection_enabled = true")
OFF, ON = (cluster(termination_protection_enabled=flag) for flag in (False, True))
SIZED = resource(
    "replication_specs = [{ region_configs = [{ electable_specs = { instance_size = %s } }] }]"
)
RESIZE = cluster(), cluster(shard("Zone 1", region(size="M40")))


@pytest.mark.parametrize("entry", [moved, change])
@pytest.mark.parametrize(
    "sides, source",
    [
        ((OFF, ON), PROTECTED),
        (RESIZE, SIZED % '"M40"'),
        (
            (zones("A", "A"), zones("A", "A", "A")),
            resource(f"replication_specs = {repeated('A', 3)}"),
        ),
        (
            (zones("A", "A", "A"), zones("A", "A")),
            resource(f"replication_specs = {repeated('A', 2)}"),
        ),
    ],
)
def test_it_is_left_and_no_next_command_undoes_it(cli, tree, declined, fixed, entry, sides, source):
    document = plan(entry(*sides))
    declined(document, source)
    assert "Next" not in cli("verify", "-", stdin=json.dumps(document)).out
    assert fixed(document, source, ADOPT) != source


def test_the_first_plan_shows_the_edit(declined):
    text = declined(plan(moved(OFF, ON)), PROTECTED)
    assert "if Atlas is right: set `termination_protection_enabled` to false" in text
    assert f"--adopt {ADDRESS}" in text


def test_a_later_edit_is_an_ordinary_change(cli, tree):
    tree.write({"main.tf": SIZED % '"M40"'})
    run = cli("verify", "-", stdin=json.dumps(plan(change(*RESIZE))))
    assert run.status == 1 and "makes an ordinary change" in run.out
    assert "Do not apply" not in run.out and 'M30".' not in run.out and "--adopt" not in run.out


@pytest.mark.parametrize(
    "entries",
    [
        [change(*RESIZE), moved(cluster(), cluster(), key="[1]")],
        [change(zones("A", "B"), zones("A", "A", "B"))],
        [change(zones("A", "B"), zones("B", "A"))],
    ],
)
def test_these_are_not_ordinary(cli, entries):
    assert "Do not apply" in cli("verify", "-", stdin=json.dumps(plan(*entries))).out


def test_only_the_named_instance_is_adopted(declined, fixed):
    document = plan(*(moved(OFF, ON, key=f"[{index}]") for index in range(2)))
    assert "`--adopt` does not name it" in declined(document, PROTECTED, f"{ADOPT}[0]")
    assert "false" in fixed(document, PROTECTED, ADOPT)


def test_adopting_needs_fix_and_a_cluster(cli, verify):
    assert cli("verify", "-", ADOPT, stdin="{}").status == 2
    assert verify(plan(change(ON, ON)), PROTECTED, "--fix", "--adopt=x.y").names == ["adopt-unused"]


VARIABLE = 'variable "size" {\n  default = "M40"\n}\n'


def test_a_value_is_adopted_where_it_is_written(fixed, tree):
    document = plan(moved(*RESIZE), variables={"size": {"value": "M40"}})
    files = {"main.tf": SIZED % "var.size" + VARIABLE, "terraform.tfvars": 'size = "M40"\n'}
    assert fixed(document, files, ADOPT) == files["main.tf"]
    assert tree.read("terraform.tfvars") == 'size = "M30"\n'


def test_a_value_that_something_else_reads_is_left(declined):
    document = plan(moved(*RESIZE), variables={"size": {"value": "M40"}})
    other = 'resource "terraform_data" "x" {\n  input = var.size\n}\n'
    text = declined(document, SIZED % "var.size" + VARIABLE + other, ADOPT)
    assert "main.tf:8 uses the same value" in text


CALL = 'terraform {\n  backend "local" {}\n}\nmodule "db" {\n  source = "%s"\n}\n'
VERSIONS = (cluster(mongo_db_major_version=each) for each in ("7.0", "7"))
SHORT = plan(moved(*VERSIONS, module="module.db"), variables={"env": {"value": "dev"}})
SHARED = {
    ".git/HEAD": "",
    "dev/main.tf": CALL % "./db",
    "dev/db/main.tf": resource('mongo_db_major_version = "7"'),
}


@pytest.mark.parametrize(
    "files, other",
    [
        ({"prod/main.tf": CALL % "../dev/db"}, "prod"),
        ({"dev/prod.tfvars": 'env = "prod"\n'}, "the environment of dev/prod.tfvars"),
        (
            {".tf-migrate.toml": '[[roots]]\npath = "dev"\nworkspaces = ["eu", "us"]\n'},
            "another workspace of dev",
        ),
    ],
)
def test_code_that_runs_outside_the_plan_is_left(declined, files, other):
    assert f"{other} shares this code" in declined(SHORT, SHARED | files, "dev")


def test_the_file_of_this_environment_is_no_obstacle(verify):
    files = {"dev/dev.tfvars": 'env = "dev"\n', "dev/example.tfvars": 'env = "yours"\n'}
    assert verify(SHORT, SHARED | files, "dev", "--fix").files == ["dev/db/main.tf"]
