"""Serverless instances, M2 and M5, after Atlas has converted them."""

import json
import shutil

import pytest

from .fake_atlas import events
from .shape import ROOT_FILE

BLOG = "mongodbatlas_advanced_cluster.blog"
NEW = [f'mongodbatlas_advanced_cluster.app["{name}"]' for name in ("drafts", "notes")]
FORGOTTEN = {each.replace("advanced_cluster", "serverless_instance"): "forget" for each in NEW}


def converted(workspace, **sizes):
    with workspace.atlas() as project:
        events.convert_serverless(project, **sizes)
    assert [finding["name"] for finding in workspace.rewrite(2)] == ["assumed-flex"]
    workspace.init(provider=2)
    return workspace


def fix_plan(workspace):
    done = workspace.tf_migrate_with_atlas("plan", "--fix")
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("program", ["terraform", "tofu"])
def test_an_instance_that_became_flex_is_imported_unchanged(deployed, program):
    workspace = converted(deployed("serverless", program), notes="FLEX", drafts="FLEX")
    plan = workspace.plan()
    assert (sorted(plan.imports), plan.actions, plan.changed_outputs) == (NEW, FORGOTTEN, {})
    workspace.apply()
    assert workspace.plan().summary() == []
    with workspace.atlas() as project:
        assert sorted(project.flex_clusters) == ["drafts", "notes"]


def test_the_handover_needs_no_answer_from_the_api_for_serverless(deployed):
    workspace = converted(deployed("serverless"), notes="FLEX", drafts="FLEX")
    with workspace.atlas() as project:
        events.retire_serverless_api(project)
    assert workspace.plan().actions == FORGOTTEN


@pytest.mark.parametrize("size", ["M0", "M10"])
def test_plan_writes_what_an_instance_became_instead(deployed, size):
    workspace = converted(deployed("serverless"), notes=size, drafts=size)
    fix_plan(workspace)
    plan = workspace.plan()
    assert (sorted(plan.imports), plan.actions, plan.changed_outputs) == (NEW, FORGOTTEN, {})


def test_each_workspace_imports_the_instance_in_its_child_module(deployed):
    """Only the states have the ids, since the resource is repeated."""
    workspace = deployed("serverless")
    with workspace.atlas() as project:
        events.convert_serverless(project, notes="FLEX", drafts="FLEX")
    state = json.loads((workspace.folder / "terraform.tfstate").read_text())
    for resource in state["resources"]:
        resource["module"] = "module.db"
    for name, kept in (("dev", 1), ("prod", 2)):
        resources = [each | {"instances": each["instances"][-kept:]} for each in state["resources"]]
        stored = workspace.folder / "terraform.tfstate.d" / name / "terraform.tfstate"
        stored.parent.mkdir(parents=True)
        stored.write_text(json.dumps(state | {"resources": resources, "outputs": {}}))
    (workspace.folder / "terraform.tfstate").unlink()
    (workspace.folder / "db").mkdir()
    (workspace.folder / "main.tf").rename(workspace.folder / "db/main.tf")
    shutil.copy(ROOT_FILE, workspace.folder / "db")
    workspace.edit("db/root.tf", 'provider "mongodbatlas" {}', "")
    in_dev = 'if key == "notes" || terraform.workspace == "prod"'
    workspace.edit(
        "db/main.tf",
        "local.instances",
        f"{{ for key, at in local.instances : key => at {in_dev} }}",
    )
    (workspace.folder / "main.tf").write_text('module "db" {\n  source = "./db"\n}\n')

    done = workspace.tf_migrate_with_atlas("rewrite", "--pull-state")
    assert done.returncode == 0, done.stderr
    workspace.init(provider=2)
    for name, count in (("dev", 1), ("prod", 2)):
        workspace.run("workspace", "select", name)
        plan = workspace.plan()
        assert (len(plan.imports), list(plan.actions.values())) == (count, ["forget"] * count)


def test_a_shared_tier_is_written_as_flex_from_the_state_or_else_from_the_plan(deployed):
    workspace = deployed("shared-tier")
    with workspace.atlas() as project:
        events.convert_shared_tier(project)
    workspace.init(provider=1)
    # The old cluster resource cannot read a Flex cluster, so only the advanced one is refreshed.
    workspace.run("apply", "-refresh-only", "-auto-approve", f"-target={BLOG}")
    findings = workspace.rewrite(2, "--state=terraform.tfstate")
    assert [each["line"] for each in findings if each["name"] == "retired-tier"] == [7]
    workspace.init(provider=2)
    fix_plan(workspace)
    assert workspace.plan().summary() == []


def test_the_backups_of_a_shared_tier_are_read_from_flex(deployed):
    workspace = deployed("shared-tier")
    workspace.rewrite(2)
    workspace.init(provider=2)
    assert workspace.plan().summary() == []
