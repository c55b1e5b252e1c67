"""Arguments, streams and formats."""

import json
import shutil

import pytest

from tf_migrate.cli.flags import FORMATS

from .plans import FIXTURES


@pytest.fixture
def planned(tree):
    return lambda name: shutil.copytree(FIXTURES / name, tree.root / "infra")


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    "name, status, found",
    [("moves-only", 0, "moves to"), ("missing-moved", 1, "DESTROYS")],
)
def test_every_format(cli, planned, format, name, status, found):
    planned(name)
    run = cli("verify", "infra/plan.json", "infra", "--format", format)
    assert (run.status, run.err) == (status, "")
    assert found in run.out and "infra/main.tf" in run.out


@pytest.mark.parametrize(
    "name, last_line",
    [
        ("regrouping", "Safe to apply: the plan changes no cluster and no other resource."),
        ("missing-moved", "DO NOT APPLY: THIS PLAN DESTROYS A CLUSTER AND ITS DATA."),
        ("zone-order", "  terraform -chdir=infra show -json tfplan | tf-migrate verify - infra"),
    ],
)
def test_the_report_ends_with_the_verdict_or_the_next_command(cli, planned, name, last_line):
    planned(name)
    assert cli("verify", "infra/plan.json", "infra").out.splitlines()[-1] == last_line


def test_the_next_command_names_the_program_that_made_the_plan(cli, tree, planned):
    planned("zone-order")
    plan = json.loads(tree.read("infra/plan.json"))
    plan["resource_changes"][0]["provider_name"] = "opentofu.example/mongodb/mongodbatlas"
    assert "  tofu -chdir=infra plan" in cli("verify", "-", "infra", stdin=json.dumps(plan)).out


def test_a_preview_writes_nothing_and_a_fix_still_fails(cli, tree, planned):
    planned("short-version")
    before = tree.contents()
    preview = cli("verify", "infra/plan.json", "infra", "--diff")
    assert (preview.status, tree.contents()) == (1, before)
    assert '+  mongo_db_major_version = "7.0"\n' in preview.out

    run = cli("verify", "infra/plan.json", "infra", "--fix")
    assert run.status == 1
    assert "made before these edits" in run.out
    old = before["infra/main.tf"]
    assert tree.contents() == {**before, "infra/main.tf": old.replace(b'"7"', b'"7.0"')}


def test_a_failed_write_keeps_the_verdict(cli, planned, read_only):
    planned("short-version")
    read_only("infra/main.tf")
    run = cli("verify", "infra/plan.json", "infra", "--fix", "--format=json")
    names = {finding["name"] for finding in json.loads(run.out)["findings"]}
    assert run.status == 2
    assert {"write-failed", "plan-changes-cluster"} <= names


def test_only_the_root_module_and_what_it_calls_must_parse(cli, tree, planned):
    planned("moves-only")
    tree.write({"infra/unrelated/main.tf": "resource {{"})
    assert cli("verify", "infra/plan.json", "infra").status == 0
    tree.write({"infra/broken.tf": "resource {{"})
    run = cli("verify", "infra/plan.json", "infra")
    assert run.status == 2
    assert "broken.tf:1" in run.out and "Safe to apply" not in run.out


@pytest.mark.parametrize("arguments", [["gone.json"], ["infra/plan.json", "gone"], ["infra"]])
def test_a_wrong_path(cli, planned, arguments):
    planned("moves-only")
    run = cli("verify", *arguments)
    assert run.status == 2
    assert run.err.startswith(f"tf-migrate: error: {arguments[-1]}: ")
