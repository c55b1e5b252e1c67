"""A file is parsed only if it can name something that the job needs."""

from pathlib import Path

import pytest

from ..loading import load_groups
from ..samples import BROKEN, CLUSTER, UNRELATED, call, output

MAIN = CLUSTER.replace('"ledger"', "local.name").replace('"M10"', "var.size") + (
    "locals {\n  db = mongodbatlas_cluster.main\n  team = var.team\n}\n"
)


def parsed(tree, files):
    tree.write({"db/main.tf": MAIN, **{f"db/{name}": text for name, text in files.items()}})
    loaded = load_groups([Path()], ["mongodbatlas"])
    assert loaded.findings == []
    (module,) = (each for group in loaded.groups for each in group if each.folder.name == "db")
    return {file.path.name for file in module.files} - {"main.tf"}


@pytest.mark.parametrize(
    "text",
    [
        'variable "size" {}\n',
        "variable size {}\n",
        'locals {\n  name = "ledger"\n}\n',
        output("local.db.name"),
        output('local["db"].name'),
        output("var.size == null"),
        '\ufeffterraform {\n  required_version = "~> 1.5.0"\n}\n',
        '/* first */ provider "aws" {}\n',
        "moved {\n  from = module.a\n  to = module.b\n}\n",
    ],
)
def test_a_file_that_bears_on_a_cluster_is_parsed(tree, text):
    assert parsed(tree, {"other.tf": text}) == {"other.tf"}


@pytest.mark.parametrize(
    "text", [UNRELATED, BROKEN, 'variable "team" {}\n', output("local.team"), output("var.size")]
)
def test_any_other_is_not(tree, text):
    assert parsed(tree, {"other.tf": text}) == set()


def test_names_are_followed_from_file_to_file(tree):
    files = {
        "a.tf": "locals {\n  name = var.prefix\n}\n",
        "b.tf": 'variable "prefix" {}\n',
        "c.tf": 'resource "terraform_data" "held" {\n  input = local.db\n}\n',
        "d.tf": output("terraform_data.held.output.srv_address"),
    }
    assert parsed(tree, {**files, "e.tf": 'variable "other" {}\n'}) == set(files)


def test_a_module_that_is_called_is_parsed_whole(tree):
    tree.write({"app/main.tf": call("../db")})
    assert parsed(tree, {"other.tf": UNRELATED}) == {"other.tf"}
