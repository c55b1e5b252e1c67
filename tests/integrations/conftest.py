import pytest

from .project import CLUSTER, READER, commit_all, lay_out


@pytest.fixture
def repository(tmp_path):
    folder = tmp_path / "repository"
    lay_out(folder, {"infra/main.tf": CLUSTER, "infra/outputs.tf": READER})
    commit_all(folder)
    return folder
