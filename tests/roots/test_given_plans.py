"""`plan --from` judges what a pipeline planned. No program is on the PATH."""

import json

import pytest

from ..verify.plans import change, zones
from .samples import BACKEND, commands, messages, statuses

CLUSTER = """\
resource "mongodbatlas_advanced_cluster" "db" {
  replication_specs = [{ zone_name = "EU" }, { zone_name = "US" }]
}
"""
NAMED = """\
variable "name" {}
resource "mongodbatlas_advanced_cluster" "db" {
  project_id        = data.external.project.result.id
  name              = var.name
  cluster_type      = "REPLICASET"
  replication_specs = data.external.project.result.shards
}
"""
ROOT = BACKEND + 'module "db" {\n  source = "../db"\n}\n'


def plan(*in_atlas, name="db", declares="mongodbatlas_advanced_cluster.db", **more):
    planned = ("EU", "US")
    entry = change(zones(*in_atlas, name=name), zones(*planned, name=name), module="module.db")
    entry["change"]["actions"] = ["no-op" if in_atlas == planned else "update"]
    calls = {"db": {"module": {"resources": [{"address": declares}]}}}
    configuration = {"root_module": {"module_calls": calls}}
    document = {"format_version": "1.2", "configuration": configuration, **more}
    return json.dumps(document | {"resource_changes": [entry]})


@pytest.fixture(autouse=True)
def code(tree, monkeypatch):
    monkeypatch.setenv("PATH", str(tree.root))
    tree.write({"db/main.tf": CLUSTER, "prod/main.tf": ROOT})


def verdicts(run):
    return [status for *_, status in statuses(run)]


def test_a_given_plan_gets_its_row_and_nothing_is_written(tree, cli):
    tree.write({"prod.json": plan("EU", "US")})
    before = tree.contents()
    run = cli("plan", "--from", "prod=prod.json", "--format=json")
    assert (run.status, verdicts(run), commands(run)) == (0, ["safe"], [None])
    assert tree.contents() == before and run.err == ""


def test_fix_edits_the_code_and_asks_for_a_new_plan(tree, cli):
    tree.write({"prod.json": plan("US", "EU")})
    run = cli("plan", "--from", "prod=prod.json")
    assert run.status == 1 and run.out.endswith("tf-migrate plan --from prod=prod.json --fix\n")
    run = cli("plan", "--from", "prod=prod.json", "--fix", "--format=json")
    assert run.status == 1 and "made before these edits" in messages(run, "plan-outdated")[0]
    assert '"US" }, { zone_name = "EU"' in tree.read("db/main.tf")


def test_a_root_with_no_plan_says_how_to_bring_one_and_keeps_shared_code(tree, cli):
    tree.write({"test/main.tf": ROOT, "prod.json": plan("US", "EU")})
    run = cli("plan", "--from", "prod=prod.json", "--fix")
    assert run.status == 2 and "--from" in run.out.partition("program-missing")[2]
    assert tree.read("db/main.tf") == CLUSTER


def test_each_workspace_needs_a_plan_of_its_own(tree, cli):
    tree.write({".tf-migrate.toml": '[[roots]]\npath = "prod"\nworkspaces = ["a", "b"]\n'})
    tree.write({"a.json": plan("US", "EU"), "b.json": plan("US", "EU", name="other")})
    run = cli("plan", "--from=prod=a.json", "--fix", "--format=json")
    assert verdicts(run) == ["changes-cluster", "not-planned"]
    assert tree.read("db/main.tf") == CLUSTER
    cli("plan", "--from=prod=a.json", "--from=prod=b.json", "--fix")
    assert tree.read("db/main.tf") != CLUSTER


def test_two_plans_of_one_workspace_do_not_stand_for_two(tree, cli):
    tree.write({".tf-migrate.toml": '[[roots]]\npath = "prod"\nworkspaces = ["a", "b"]\n'})
    tree.write({"a.json": plan("US", "EU"), "b.json": plan("US", "EU", timestamp="later")})
    run = cli("plan", "--from=prod=a.json", "--from=prod=b.json", "--fix", "--format=json")
    assert messages(run, "plan-outdated")[0].endswith("b.json plans the same clusters as a.json")
    assert tree.read("db/main.tf") == CLUSTER


@pytest.mark.parametrize(
    ("name", "complaints"),
    [("live", []), ("set-by-hand", []), ("trial", ["p.json plans the clusters of test"])],
)
def test_the_plan_of_another_root_is_known_by_its_cluster(tree, cli, name, complaints):
    tree.write({"db/main.tf": NAMED, "p.json": plan("EU", "US", name=name)})
    for folder, own in (("prod", "live"), ("test", "trial")):
        tree.write({f"{folder}/main.tf": ROOT.replace("  source", f'  name = "{own}"\n  source')})
    run = cli("plan", "prod", "--from=prod=p.json", "--format=json")
    assert (run.status, messages(run, "plan-outdated")) == (len(complaints), complaints)


def test_a_plan_of_other_code_is_not_safe(tree, cli):
    tree.write({"prod.json": plan("EU", "US", declares="mongodbatlas_cluster.db")})
    run = cli("plan", "--from=prod=prod.json", "--format=json")
    assert run.status == 1 and messages(run, "plan-outdated") == [
        "prod.json was made from code that lacks module.db.mongodbatlas_advanced_cluster.db"
    ]


def test_a_file_that_is_no_plan_is_named(tree, cli):
    tree.write({"prod.json": "No changes."})
    run = cli("plan", "--from=prod=prod.json")
    assert run.status == 2 and "prod.json:" in run.out and "human-readable" in run.out


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["prod.json"], "ROOT=FILE"),
        (["prod=absent.json"], "No such file"),
        (["db=prod.json"], "db is not a root"),
        (["prod=prod.json", "prod=prod.json"], "already given"),
    ],
)
def test_bad_usage(tree, cli, words, complaint):
    tree.write({"prod.json": plan("EU", "US")})
    run = cli("plan", *(f"--from={word}" for word in words))
    assert run.status == 2 and complaint in run.err
