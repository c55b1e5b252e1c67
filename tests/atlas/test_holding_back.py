"""What keeps modules on their old provider, and how that is said."""

import json

import pytest

from tf_migrate import rewrite

from ..samples import CLUSTER, READER, SHARDED, VERSIONS, adding, call

SOURCE = "git::https://example.com/atlas-db?ref=v1"
ROOT = VERSIONS + CLUSTER + call(SOURCE, "db")
OPEN = VERSIONS.replace("~> 1.41", ">= 1.21")


def installed(text):
    entry = {"Key": "db", "Source": SOURCE, "Dir": ".terraform/modules/db"}
    return {
        ".terraform/modules/modules.json": json.dumps({"Modules": [entry]}),
        ".terraform/modules/db/main.tf": text,
    }


@pytest.mark.parametrize(
    "text",
    [VERSIONS, OPEN + SHARDED, OPEN + 'resource "mongodbatlas_teams" "a" {}\n'],
    ids=["constraint", "blocks", "removed type"],
)
def test_a_remote_module_that_needs_1_is_one_error_at_its_call(migrate, text):
    changed, findings = migrate({"main.tf": ROOT} | installed(text))
    assert changed == {}
    assert [(name, file) for name, file, _ in findings] == [("module-needs-release", "main.tf")]


def test_a_remote_module_that_2_reads_holds_nothing_back(migrate):
    result = migrate({"main.tf": ROOT} | installed(OPEN + CLUSTER))
    assert (list(result.changed), result.names()) == (["main.tf"], ["module-keeps-cluster"])


def test_a_pin_stays_within_what_a_remote_module_admits(migrate):
    files = {"main.tf": ROOT.replace("~> 1.41", "1.41.1")}
    changed, _ = migrate(files | installed(VERSIONS.replace("~> 1.41", ">= 1.21, < 2.5")))
    assert 'version = "2.0.0"' in changed["main.tf"]


def test_a_module_that_is_not_installed_is_unknown(migrate):
    result = migrate(VERSIONS + CLUSTER + call("git::https://example.com/network?ref=v1"))
    assert (list(result.changed), result.names()) == (["main.tf"], ["module-not-installed"])


def test_one_that_uses_atlas_holds_back_until_a_comment_vouches_for_it(migrate):
    text = call("example/cluster/mongodbatlas")
    result = migrate(VERSIONS + CLUSTER + text)
    assert (result.changed, result.names()) == ({}, ["module-needs-release"])
    vouched = text.replace("source", "# tf-migrate-ignore: it reads 2.x\n  source")
    for each in (vouched, "# tf-migrate-ignore: it reads 2.x\n" + text):
        assert migrate(VERSIONS + CLUSTER + each).findings == []


def test_a_requirement_that_only_remote_modules_can_need_is_not_raised_blindly(migrate):
    calls = (call(f"git::https://example.com/m{n % 5}?ref=v1", f"m{n}") for n in range(10))
    result = migrate(VERSIONS + "".join(calls))
    assert (result.changed, result.names()) == ({}, ["module-needs-release"])


def test_a_child_outside_the_paths_is_one_error(tree):
    child = {"db/main.tf": CLUSTER + SHARDED, "db/out.tf": READER, "db/versions.tf": VERSIONS}
    tree.write({"app/main.tf": VERSIONS + CLUSTER + call("../db")} | child)
    result = rewrite("app")
    assert [f.name for f in result.findings if f.severity == "error"] == ["file-not-editable"]
    assert result.files == []


def test_several_stuck_clusters_hold_back_once(migrate):
    stuck = [adding(SHARDED, "typo = 1").replace("events", name) for name in "abc"]
    assert migrate(CLUSTER + "".join(stuck)).names().count("held-back") == 1


def test_the_constraint_alone_can_be_selected(migrate):
    user = 'resource "mongodbatlas_database_user" "a" {\n  auth_database_name = "admin"\n}\n'
    changed, _ = migrate(VERSIONS + user, select=("provider-version",))
    assert "~> 2.0" in changed["main.tf"]


@pytest.mark.parametrize(
    "files",
    [
        {"main.tf": CLUSTER, "out.tf": READER},
        {"main.tf": CLUSTER + SHARDED, "versions.tf": VERSIONS},
        {"main.tf": CLUSTER, "other.tf": SHARDED},
        {"main.tf": VERSIONS + 'resource "mongodbatlas_teams" "a" {}\n'},
    ],
    ids=["reader", "constraint", "other cluster", "state commands"],
)
def test_a_save_that_needs_more_gives_one_hint(tree, cli, files):
    tree.write(files)
    run = cli("rewrite", "--stdin-filename", "main.tf", stdin=files["main.tf"])
    assert run.out == files["main.tf"]
    assert run.err.count("[") == run.err.count("note[run-in-terminal]") == 1
    assert "run `tf-migrate rewrite " in run.err


def test_a_call_whose_source_is_an_expression_is_unknown(migrate):
    computed = 'module "db" {\n  source = "${var.modules}/db"\n}\n'
    assert migrate(VERSIONS + CLUSTER + computed).names() == ["module-source-computed"]
