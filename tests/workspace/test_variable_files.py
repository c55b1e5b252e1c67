"""Which variable files count for a root."""

import os
from pathlib import Path

from tf_migrate.hcl.syntax.parser import parse
from tf_migrate.needle import NEEDLE
from tf_migrate.terraform.config.frozen import Reason
from tf_migrate.terraform.config.module import SourceFile
from tf_migrate.terraform.config.variable_files import loaded_by_themselves
from tf_migrate.workspace.find.variable_files import VariableFiles

from ..loading import load_groups
from ..samples import CLUSTER

SIZE = 'size = "M10"\n'
VARIABLES = 'variable "size" {}\nvariable "name" {}\n'


def found(tree, root):
    finder, folder = VariableFiles(), str(tree.root / root)
    paths = finder.below(folder) + finder.beside(folder, str(tree.root), [VARIABLES])
    return [os.path.relpath(path, tree.root) for path in paths]


def test_they_count_at_any_depth_but_not_inside_another_module(tree):
    others = {"db/examples/a/main.tf": "", "db/examples/a/a.tfvars": SIZE}
    others |= {"db/.terraform/modules/b.tfvars": SIZE}
    tree.write({"db/main.tf": "", "db/envs/eu/prod/terraform.tfvars": SIZE, **others})
    assert found(tree, "db") == ["db/envs/eu/prod/terraform.tfvars"]


def test_those_beside_it_count_if_they_mostly_set_its_variables(tree):
    beside = {"envs/prod.tfvars": SIZE, "dev.tfvars.json": '{"size": "M10"}'}
    others = {
        "envs/network.tfvars": 'name = "a"\ncidr = "b"\n',
        "web/main.tf": "",
        "web/a.tfvars": SIZE,
    }
    tree.write({"stacks/db/main.tf": "", **beside, **others})
    assert found(tree, "stacks/db") == ["dev.tfvars.json", "envs/prod.tfvars"]


def test_a_path_that_names_a_root_is_for_that_root_alone(tree):
    roots = {"orders/main.tf": "", "billing/main.tf": ""}
    tree.write({**roots, "envs/orders/prod.tfvars": SIZE, "envs/prod/billing.tfvars": SIZE})
    assert found(tree, "orders") == ["envs/orders/prod.tfvars"]
    assert found(tree, "billing") == ["envs/prod/billing.tfvars"]


def test_one_that_is_only_guessed_to_serve_a_root_is_never_edited(tree):
    root = CLUSTER + 'variable "size" {}\n'
    tree.write({"db/main.tf": root, "db/own.tfvars": SIZE, "envs/prod.tfvars": SIZE})
    ((module,),) = load_groups([tree.root], [NEEDLE]).groups
    frozen = {file.path.name: file.frozen for file in module.tfvars}
    assert frozen == {"own.tfvars": None, "prod.tfvars": Reason.GUESSED}


def test_a_terraform_tfvars_in_a_subfolder_is_not_loaded_by_itself():
    names = ["db/b.auto.tfvars", "db/envs/terraform.tfvars", "db/terraform.tfvars", "db/c.tfvars"]
    files = [SourceFile(Path(name), parse("")) for name in names]
    assert loaded_by_themselves(files, Path("db")) == [files[2], files[0]]
