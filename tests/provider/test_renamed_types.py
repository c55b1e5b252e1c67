"""A resource whose new type cannot take over its state is imported again, unchanged."""

import pytest

from .workspace import CommandFailed


def test_a_team_is_imported_under_its_new_type(deployed):
    workspace = deployed("renamed-team")
    findings = workspace.rewrite(2, "--state=terraform.tfstate")
    assert "state-rm-needed" in {finding["name"] for finding in findings}
    workspace.init(provider=2)
    with pytest.raises(CommandFailed, match="mongodbatlas_teams"):
        workspace.plan()

    workspace.run("state", "rm", "mongodbatlas_teams.operators")

    plan = workspace.plan()
    assert (plan.imports, plan.summary()) == (["mongodbatlas_team.operators"], [])
    workspace.apply()
    second_plan = workspace.plan()
    assert (second_plan.imports, second_plan.summary()) == ([], [])
