"""The real provider accepts the rewritten form of each module in ../shared/cases, if it exists."""

import shutil
from pathlib import Path

import pytest

from .workspace import Workspace

CASES = Path(__file__).parents[3] / "shared" / "cases"


def targets_of(case):
    listed = case / "targets"
    return [int(word) for word in listed.read_text().split()] if listed.exists() else [1, 2]


ROUTES = [
    pytest.param(case, target, id=f"{case.name}-target{target}")
    for case in sorted(CASES.glob("*/"))
    for target in targets_of(case)
]

if ROUTES:

    @pytest.mark.parametrize(("case", "target"), ROUTES)
    def test_rewritten_case_is_valid(case, target, cli_settings, tmp_path):
        workspace = Workspace(tmp_path / case.name, cli_settings)
        shutil.copytree(case, workspace.folder, copy_function=shutil.copyfile)
        for folder in workspace.folder.glob("**"):
            folder.chmod(0o755)  # The originals may be read-only.
        workspace.rewrite(target, "--assume-root")
        workspace.init(provider=target)

        assert "Success!" in workspace.run("validate")
