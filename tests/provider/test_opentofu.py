"""A cluster's way to target 2 on OpenTofu, whose older releases cannot move it."""

import pytest

from .migration import migrate, surprises_on_target_2
from .workspace import CommandFailed


def can_move(toolchain):
    version = tuple(map(int, toolchain.program_versions["tofu"].split("-")[0].split(".")))
    return version >= (1, 12, 4) or (1, 11, 12) <= version < (1, 12)


def test_a_move_works_or_fails_as_the_warning_says(deployed, toolchain):
    workspace = deployed("replica-set", "tofu")
    assert "opentofu-version" in {finding["name"] for finding in workspace.rewrite(2)}
    workspace.init(provider=2)
    if can_move(toolchain):
        assert surprises_on_target_2(workspace) == []
    else:
        with pytest.raises(CommandFailed, match="Unable to Move Resource State"):
            workspace.plan()


@pytest.mark.parametrize("shape", ["replica-set", "auto-scaled", "dynamic-blocks"])
def test_the_way_through_target_1_works_on_any_release(deployed, shape):
    workspace = deployed(shape, "tofu")
    assert migrate(workspace, 1).surprises == []
    assert migrate(workspace, 2).surprises == []
