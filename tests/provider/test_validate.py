"""The real provider accepts each rewritten case, and those in ../shared/cases if that exists."""

import shutil

import pytest

from ..test_cases import CASES, targets_of
from .workspace import Workspace

FOLDERS = (CASES, CASES.parents[2] / "shared" / "cases")
ROUTES = [
    pytest.param(case, target, id=f"{case.name}-target{target}")
    for folder in FOLDERS
    for case in sorted(folder.glob("*/"))
    for target in targets_of(case)
]


@pytest.mark.parametrize(("case", "target"), ROUTES)
def test_rewritten_case_is_valid(case, target, cli_settings, tmp_path):
    workspace = Workspace(tmp_path / case.name, cli_settings)
    shutil.copytree(case, workspace.folder, copy_function=shutil.copyfile)
    for folder in workspace.folder.glob("**"):
        folder.chmod(0o755)  # The originals may be read-only.
    workspace.rewrite(target, "--assume-root")
    workspace.init(provider=target)

    assert "Success!" in workspace.run("validate")
