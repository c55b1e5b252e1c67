"""Terraform ignores a .tofu file, so one holds the cluster, and a wrapper adds it to the plan."""

import json
from pathlib import Path

import pytest

from ..integrations.project import needs
from .samples import BACKEND, saved_plans, statuses

pytestmark = needs("terraform")

CLUSTER = """\
resource "mongodbatlas_advanced_cluster" "db" {
  replication_specs = [for zone in var.zones : { zone_name = zone }]
}
"""
MODULE = (
    'variable "zones" {\n  default = ["EU", "US"]\n}\noutput "zones" {\n  value = var.zones\n}\n'
)
ROOT = (
    BACKEND
    + 'module "db" {\n  source = "../db"\n}\noutput "zones" {\n  value = module.db.zones\n}\n'
)
ADDS_THE_CLUSTER = f"""
if words[0] == "show":
    sys.path.insert(0, {str(Path(__file__).parents[1] / "verify")!r})
    from plans import change, zones
    plan = json.loads(subprocess.check_output(real))
    in_atlas, planned = open("atlas.txt").read().split(), plan["output_changes"]["zones"]["after"]
    plan["resource_changes"] = [change(zones(*in_atlas), zones(*planned), module="module.db")]
    sys.exit(print(json.dumps(plan)))
"""


@pytest.fixture
def environments(tree, wrap):
    """Roots that share one module, each with the order that Atlas keeps for its zones."""
    wrap(ADDS_THE_CLUSTER)

    def lay_out(**orders):
        tree.write({"db/cluster.tofu": CLUSTER, "db/main.tf": MODULE})
        for name, order in orders.items():
            tree.write({f"{name}/main.tf": ROOT, f"{name}/atlas.txt": order})

    return lay_out


def test_without_fix_the_plan_is_deleted_and_the_next_command_fixes(environments, tree, cli):
    environments(prod="US EU")
    run = cli("plan", "--program=terraform")
    assert run.status == 1 and tree.read("db/main.tf") == MODULE
    assert "prod  1         changes a cluster\n" in run.out
    assert run.out.endswith("Next:\n  tf-migrate plan --program terraform --fix\n")
    assert not saved_plans(tree)


def test_fix_edits_and_plans_again_every_root_that_runs_the_edit(environments, tree, cli):
    environments(prod="US EU", test="US EU")
    run = cli("plan", "--fix", "--format=json")
    assert (run.status, [status for *_, status in statuses(run)]) == (0, ["safe", "safe"])
    assert tree.read("db/main.tf") == MODULE.replace('"EU", "US"', '"US", "EU"')
    assert json.loads(run.out)["files"] == ["db/main.tf"]
    assert run.err.count("plan again") == run.err.count("init") == 2


def test_an_edit_that_is_wrong_for_another_environment_is_not_made(environments, tree, cli):
    environments(prod="US EU", test="EU US")
    run = cli("plan", "--fix", "--format=json")
    assert [status for *_, status in statuses(run)] == ["changes-cluster", "safe"]
    assert tree.read("db/main.tf") == MODULE


def test_code_that_a_failed_root_runs_is_not_edited(environments, tree, cli):
    environments(prod="US EU", test="US EU")
    tree.write({"test/unset.tf": 'variable "unset" {}\n'})
    run = cli("plan", "--fix", "--format=json")
    assert [status for *_, status in statuses(run)] == ["changes-cluster", "failed"]
    assert tree.read("db/main.tf") == MODULE


def test_an_excluded_file_is_not_edited(environments, tree, cli):
    environments(prod="US EU")
    assert cli("plan", "--fix", "--exclude=db/main.tf").status == 1
    assert tree.read("db/main.tf") == MODULE


def test_a_workspace_that_holds_no_cluster_stops_no_edit(environments, tree, sh, cli):
    environments(prod="US EU")
    sh("cd prod; terraform init; terraform workspace new a; terraform workspace new unused")
    tree.write({".tf-migrate.toml": '[[roots]]\npath = "prod"\nworkspaces = ["a"]\n'})
    assert cli("plan", "--fix").status == 0 and tree.read("db/main.tf") != MODULE


@pytest.mark.parametrize(
    ("more", "is_edited"),
    [({}, True), ({"test/main.tf": ROOT}, False), ({"db/examples/README.md": ""}, False)],
)
def test_a_module_outside_the_paths_is_edited_only_if_no_one_else_runs_it(
    environments, tree, cli, more, is_edited
):
    environments(prod="US EU")
    tree.write(more)
    cli("plan", "prod", "--fix")
    assert (tree.read("db/main.tf") != MODULE) == is_edited


@pytest.mark.parametrize("repositories", [["prod"], [".", "db"]])
def test_a_module_of_another_repository_is_not_edited(environments, tree, cli, repositories):
    environments(prod="US EU")
    tree.write({f"{folder}/.git/HEAD": "" for folder in repositories})
    assert cli("plan", "prod", "--fix").status == 1 and tree.read("db/main.tf") == MODULE
