"""What a unit gives the module that it runs, and the units that it reads."""

from pathlib import Path

import pytest

from tf_migrate.terraform.config.declarations import declare

from ..loading import load_groups
from ..samples import BROKEN, CLUSTER, UNRELATED
from .layouts import DATABASE, unit


def load(tree, files, path="."):
    tree.write({"root.hcl": "", **files})
    return load_groups([Path(path)], ["mongodbatlas"])


def module_in(tree, loaded, name):
    modules = (module for group in loaded.groups for module in group)
    return next(m for m in modules if m.folder == tree.root / name and not m.is_terragrunt)


@pytest.mark.parametrize(
    ("constraint", "given", "received"),
    [
        ("type = number", "1 + 2", "3"),
        ("type = list(string)", '[lower("A"), get_env("B")]', '["a", unknown, ]'),
        ("type = list(string)", 'jsonencode(["a"])', '(["a"]\n)'),
        ("type = any", '"not hcl"', "unknown"),
        ("", "false", '"false"'),
        ("", '{ a = "b" }', r'"{\"a\":\"b\"}"'),
        ("type = string", '"$${a}"', '"$${a}"'),
        ("type = string", "null", None),
    ],
)
def test_inputs_arrive_as_terraform_reads_them_from_the_environment(
    tree, constraint, given, received
):
    module = f'variable "x" {{\n  {constraint}\n}}\n' + CLUSTER.replace('"ledger"', "var.x")
    inputs = f"inputs = {{\n  x = {given}\n  unused = 1\n}}\n"
    loaded = load(tree, {"db/main.tf": module, "dev/terragrunt.hcl": unit("../db", inputs)})
    (file,) = module_in(tree, loaded, "db").tfvars
    assert file.document.text == (f"x = {received}\n" if received else "")


def test_an_input_is_edited_where_its_value_is_written(tree):
    text = unit("../db", 'locals {\n  v = "7"\n}\n', "inputs = { mongo_version = local.v }\n")
    loaded = load(tree, {"db/main.tf": DATABASE, "dev/terragrunt.hcl": text})
    (file,) = module_in(tree, loaded, "db").tfvars
    (edit,) = file.origin.write_back('mongo_version = "8.0"\n')
    after = edit.before[: edit.start] + edit.text + edit.before[edit.end :]
    assert (tree.name(edit.path), after) == ("dev/terragrunt.hcl", text.replace('"7"', '"8.0"'))


def test_a_computed_input_cannot_be_edited(tree):
    text = unit("../db", 'inputs = { mongo_version = format("%d", 7) }\n')
    loaded = load(tree, {"db/main.tf": DATABASE, "dev/terragrunt.hcl": text})
    (file,) = module_in(tree, loaded, "db").tfvars
    assert file.origin.write_back('mongo_version = "8.0"\n').name == "terragrunt-computed-text"


def test_inputs_from_a_command_may_set_any_variable(tree):
    text = unit("../db", 'inputs = merge(jsondecode(run_cmd("x")), { mongo_version = "8.0" })\n')
    loaded = load(tree, {"db/main.tf": DATABASE, "dev/terragrunt.hcl": text})
    (file,) = module_in(tree, loaded, "db").tfvars
    assert file.document.text == 'shards = unknown\nmongo_version = "8.0"\n'
    assert [finding.name for finding in loaded.findings] == ["terragrunt-inputs-unknown"]


def test_variable_files_of_a_unit_are_evidence(tree):
    arguments = 'extra_arguments "x" {\ncommands = ["plan"]\n'
    arguments += '    arguments = ["-var-file=../common.tfvars"]\n  }\n'
    files = {"dev/terragrunt.hcl": f'terraform {{\n  source = "../db"\n  {arguments}}}\n'}
    files |= {"common.tfvars": "shards = 2", "dev/terraform.tfvars": "shards = 3"}
    module = module_in(tree, load(tree, {"db/main.tf": DATABASE, **files}), "db")
    names = ["dev/terraform.tfvars", "common.tfvars", "dev/terragrunt.hcl"]
    assert [tree.name(file.path) for file in module.tfvars] == names


def test_a_module_that_a_unit_runs_is_a_root_whose_callers_are_seen(tree):
    loaded = load(tree, {"db/main.tf": DATABASE, "dev/terragrunt.hcl": unit("../db")})
    db, dev = declare(loaded.groups[0])
    assert (db.is_root, db.has_unseen_callers, db.source.is_called) == (True, False, False)
    assert (dev.source.is_unit, dev.source.runs) == (True, db.source)


def test_a_shared_root_file_does_not_join_its_units(tree):
    files = {"a/terragrunt.hcl": unit("."), "b/terragrunt.hcl": unit(".")}
    loaded = load(tree, {**files, "a/main.tf": CLUSTER, "b/main.tf": CLUSTER + BROKEN})
    assert [{tree.name(m.folder) for m in group} for group in loaded.groups] == [{"a"}]


def test_a_dependency_in_a_shared_file_reads_the_producer_of_each_unit(tree):
    root = 'dependency "db" {\n  config_path = "../db"\n}\n'
    files = {"modules/db/main.tf": CLUSTER, "modules/app/main.tf": UNRELATED, "app.hcl": root}
    app = 'include {\n  path = "../../app.hcl"\n}\nterraform {\n  source = "../../modules/app"\n}\n'
    app += "inputs = { url = dependency.db.outputs.url }\n"
    for name in ("dev", "prod"):
        files |= {f"{name}/db/terragrunt.hcl": unit(), f"{name}/app/terragrunt.hcl": app}
    loaded = load(tree, files)
    modules = {
        (tree.name(m.source.folder), m.source.is_terragrunt): m for m in declare(*loaded.groups)
    }
    db, app = modules["modules/db", False], modules["modules/app", False]
    for name in (".", "dev/app", "prod/app"):
        dependency = modules[name, True].find("dependency", "db")
        assert (dependency.producers, dependency.may_read_others) == ([db], False)
    assert [tree.name(each.file.path) for each in app.inputs] == [
        "dev/app/terragrunt.hcl",
        "prod/app/terragrunt.hcl",
    ]
    assert db.source.provider_group != app.source.provider_group
    assert module_in(tree, loaded, "dev/app").upstream == [tree.root / "dev/db"]

    tree.write({"test/app/terragrunt.hcl": tree.read("dev/app/terragrunt.hcl")})
    shared = next(m for m in declare(*load(tree, {}).groups) if m.source.folder == tree.root)
    assert shared.find("dependency", "db").may_read_others


@pytest.mark.parametrize(
    ("setting", "received"),
    [
        ('arguments = ["-var", "shards=7"]', '"7"'),
        ('arguments = ["-var=shards=${get_env("N")}"]', "unknown"),
        ('env_vars = { TF_VAR_shards = "7" }', '"7"'),
    ],
)
def test_a_variable_in_extra_arguments_wins_over_the_input(tree, setting, received):
    text = 'terraform {\n  source = "../db"\n  extra_arguments "vars" {\n'
    text += 'commands = ["plan", "apply"]\n'
    text += f"    {setting}\n  }}\n}}\ninputs = {{ shards = 2 }}\n"
    loaded = load(tree, {"db/main.tf": DATABASE, "dev/terragrunt.hcl": text})
    (file,) = module_in(tree, loaded, "db").tfvars
    assert file.document.text == f"shards = {received}\n"
