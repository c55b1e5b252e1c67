import os

import pytest

from tf_migrate.workspace.files import is_within, upwards
from tf_migrate.workspace.find.pipelines import Pipelines
from tf_migrate.workspace.find.sources import RemoteSource, is_local, remote_source


@pytest.mark.parametrize(
    ("path", "folder", "expected"),
    [
        ("/live/prod", "/live", True),
        ("/live", "/live", True),
        ("/live", "/", True),
        ("/", "/", True),
        ("/live-old", "/live", False),
        ("/live", "/live/prod", False),
    ],
)
def test_a_folder_holds_only_what_is_below_it(path, folder, expected):
    assert is_within(path, folder) is expected


def test_the_way_up_ends_at_the_top():
    assert list(upwards("/live/prod")) == ["/live/prod", "/live", "/"]


def test_only_dots_and_a_separator_make_a_source_local():
    assert all(map(is_local, [".", "..", "./db", "../db", ".\\db", "..\\db"]))
    assert not any(map(is_local, [".db", "..db", "db", "/db"]))


def test_a_provider_is_no_remote_module_but_a_short_git_address_is():
    assert remote_source("mongodb/mongodbatlas") is None
    assert remote_source("git@host:data/db") == RemoteSource("data", "db", "", "")


def test_each_service_has_its_pipeline_found(tree):
    names = [
        ".github/actions/plan/action.yml",
        ".github/workflows/plan.yaml",
        ".gitlab-ci.yml",
        ".gitlab/ci/plan.yml",
        "atlantis.yaml",
        "azure-pipelines-prod.yml",
        "buildspec.yml",
    ]
    tree.write(dict.fromkeys([*names, "values.yml", ".github/labels.yml"], ""))
    found = Pipelines([tree.root]).of(tree.root)
    assert sorted(os.path.relpath(path, tree.root) for path, _ in found) == names
