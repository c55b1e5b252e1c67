"""Serverless instances, M2 and M5, after Atlas has converted them."""

import pytest

from .fake_atlas import events
from .workspace import CommandFailed

BLOG = "mongodbatlas_advanced_cluster.blog"
NEW = [f'mongodbatlas_advanced_cluster.app["{name}"]' for name in ("drafts", "notes")]
FORGOTTEN = {each.replace("advanced_cluster", "serverless_instance"): "forget" for each in NEW}


def converted(workspace, **sizes):
    with workspace.atlas() as project:
        events.convert_serverless(project, **sizes)
    assert [finding["name"] for finding in workspace.rewrite(2)] == ["assumed-flex"]
    workspace.init(provider=2)
    return workspace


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


def test_an_instance_that_became_free_is_neither_created_nor_deleted(deployed):
    workspace = converted(deployed("serverless"), notes="M0", drafts="M0")
    assert workspace.plan().actions == FORGOTTEN | dict.fromkeys(NEW, "update")


def test_the_provider_refuses_to_plan_flex_over_a_dedicated_cluster(deployed):
    workspace = converted(deployed("serverless"), notes="M10", drafts="M10")
    with pytest.raises(CommandFailed, match="flex cluster update is not supported"):
        workspace.plan()


def test_a_shared_tier_that_the_state_shows_as_flex_is_written_so(deployed):
    workspace = deployed("shared-tier")
    with workspace.atlas() as project:
        events.convert_shared_tier(project)
    workspace.init(provider=1)
    # The old cluster resource cannot read a Flex cluster, so only the advanced one is refreshed.
    workspace.run("apply", "-refresh-only", "-auto-approve", f"-target={BLOG}")
    findings = workspace.rewrite(2, "--state=terraform.tfstate")
    assert [each["line"] for each in findings if each["name"] == "retired-tier"] == [7]
    workspace.edit("main.tf", '"TENANT"', '"FLEX"')
    workspace.edit("main.tf", 'electable_specs = {\n        instance_size = "M2"\n      }', "")
    workspace.init(provider=2)
    assert workspace.plan().summary() == []


def test_the_backups_of_a_shared_tier_are_read_from_flex(deployed):
    workspace = deployed("shared-tier")
    workspace.rewrite(2)
    workspace.init(provider=2)
    assert workspace.plan().summary() == []
