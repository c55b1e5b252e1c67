"""Serverless instances, M2 and M5, after Atlas has converted them."""

import pytest

from .fake_atlas import events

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


@pytest.mark.parametrize("size", ["M0", "M10"])
def test_an_instance_that_became_something_else_is_neither_created_nor_deleted(deployed, size):
    workspace = converted(deployed("serverless"), notes=size, drafts=size)
    assert workspace.plan().actions == FORGOTTEN | dict.fromkeys(NEW, "update")


def test_the_backups_of_a_shared_tier_are_read_from_flex(deployed):
    workspace = deployed("shared-tier")
    workspace.rewrite(2)
    workspace.init(provider=2)
    assert workspace.plan().summary() == []
