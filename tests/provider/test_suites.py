"""Each folder in suites/ has a `terraform test` suite, which must pass before and after."""

import shutil
from pathlib import Path

import pytest

from .workspace import Workspace

SUITES = Path(__file__).with_name("suites")
# For target 1, a mongodbatlas_cluster is imported, which a mock provider cannot do.
ROUTES = [(each.name, 2) for each in sorted(SUITES.iterdir())] + [
    ("advanced", 1),
    ("data-source", 1),
]


@pytest.mark.parametrize("suite, target", ROUTES)
def test_a_suite_that_passed_still_passes(suite, target, cli_settings, tmp_path):
    shutil.copytree(SUITES / suite, tmp_path / suite)
    workspace = Workspace(tmp_path / suite, cli_settings)
    workspace.init(1)
    assert "Success!" in workspace.run("test", "-no-color")
    findings = workspace.rewrite(target, "--assume-root")
    assert "test-values" not in [finding["name"] for finding in findings]
    workspace.init(target)
    assert "Success!" in workspace.run("test", "-no-color")
