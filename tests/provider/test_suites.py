"""Each folder in suites/ has a `terraform test` suite, which must pass before and after."""

import shutil
from pathlib import Path

import pytest

from .workspace import Workspace

SUITES = Path(__file__).with_name("suites")


@pytest.mark.parametrize("target", [1, 2])
@pytest.mark.parametrize("suite", sorted(each.name for each in SUITES.iterdir()))
def test_a_suite_that_passed_still_passes(suite, target, cli_settings, tmp_path):
    shutil.copytree(SUITES / suite, tmp_path / suite)
    workspace = Workspace(tmp_path / suite, cli_settings)
    workspace.init(1)
    assert "Success!" in workspace.run("test", "-no-color")
    findings = workspace.rewrite(target, "--assume-root")
    assert "test-values" not in [finding["name"] for finding in findings]
    workspace.init(target)
    assert "Success!" in workspace.run("test", "-no-color")
