from pathlib import Path

import pytest

from tf_migrate.errors import UsageError
from tf_migrate.migration import Settings
from tf_migrate.roots.find import find_roots

from .samples import BACKEND, OLD, reading

EXAMPLE = Path(__file__).parents[2] / "examples/company"
LIBRARY = 'variable "name" {}\n' + OLD
UNIT = 'terraform {\n  source = "../modules/db"\n}\n'


def labels(*paths):
    return [root.label for root in find_roots([*map(Path, paths or ["."])], Settings()).roots]


def calling(source):
    return f'module "db" {{\n  source = "{source}"\n  name   = "a"\n}}\n'


def test_the_example_has_three_roots_and_two_units(monkeypatch):
    monkeypatch.chdir(EXAMPLE)
    assert labels() == [
        *("envs/prod", "envs/staging", "live/reports/cluster"),
        *("apps/storefront", "live/reports/backup"),
    ]


def test_a_root_counts_through_the_modules_that_it_calls_or_the_state_that_it_reads(tree):
    tree.write({"modules/db/main.tf": LIBRARY, "prod/main.tf": BACKEND + calling("../modules/db")})
    tree.write({"network/main.tf": BACKEND, "app/main.tf": BACKEND + reading("prod")})
    assert (labels(), labels("prod")) == (["prod", "app"], ["prod"])


def test_a_producer_comes_before_its_readers_also_through_a_root_without_atlas(tree):
    tree.write({"a/main.tf": BACKEND + OLD + reading("m"), "z/main.tf": BACKEND + OLD})
    tree.write({"m/main.tf": BACKEND + reading("z")})
    assert labels() == ["z", "m", "a"]


def test_roots_that_read_each_other_are_both_found(tree):
    tree.write(
        {"a/main.tf": BACKEND + OLD + reading("b"), "b/main.tf": BACKEND + OLD + reading("a")}
    )
    assert labels() == ["a", "b"]


def test_a_library_and_its_examples_are_no_roots(tree):
    example = 'provider "mongodbatlas" {}\n' + calling("../..")
    tree.write({"main.tf": LIBRARY, "examples/basic/main.tf": example})
    found = find_roots([Path(".")], Settings())
    assert (found.roots, [finding.name for finding in found.findings]) == ([], ["no-roots"])


@pytest.mark.parametrize(
    "evidence", [{"db/terraform.tfstate": "{}"}, {".tf-migrate.toml": '[[roots]]\npath = "db"\n'}]
)
def test_a_local_state_or_the_settings_make_a_folder_a_root(tree, evidence):
    tree.write({"db/main.tf": LIBRARY, **evidence})
    assert labels() == ["db"]


def test_an_excluded_root_is_left_out(tree):
    tree.write({"a/main.tf": OLD, "old/main.tf": OLD, ".tf-migrate.toml": 'exclude = ["old"]\n'})
    assert labels() == ["a"]


def test_the_settings_give_a_root_for_each_workspace_and_backend(tree):
    settings = """\
[[roots]]
path = "db"
workspaces = ["eu", "us"]
var-files = ["{workspace}.tfvars"]
backend-config = ["token=hunter2", "prod.hcl"]

[[roots]]
path = "db"
backend-config = ["token=hunter2"]
"""
    tree.write({"db/main.tf": BACKEND + OLD, ".tf-migrate.toml": settings})
    roots = find_roots([Path(".")], Settings()).roots
    assert [(root.label, root.var_files) for root in roots] == [
        ("db (eu, prod.hcl)", ("eu.tfvars",)),
        ("db (us, prod.hcl)", ("us.tfvars",)),
        ("db (entry 2)", ()),
    ]


def test_a_unit_takes_no_backend_settings(tree):
    settings = '[[roots]]\npath = "live"\nbackend-config = ["a=b"]\n'
    tree.write(
        {"modules/db/main.tf": OLD, "live/terragrunt.hcl": UNIT, ".tf-migrate.toml": settings}
    )
    with pytest.raises(UsageError, match="live: Terragrunt sets the backend"):
        labels()
