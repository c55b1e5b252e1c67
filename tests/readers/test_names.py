"""A name may hold combining marks, at which `\\w` and `\\b` stop."""

import json

import pytest

from ..samples import CLUSTER, VERSIONS, adding

NAMES = ["डेटा", "cafe\u0301"]
NEW_READ = ".connection_strings.standard_srv"


def reader(value):
    return f'resource "null_resource" "app" {{\n  triggers = {{ uri = {value} }}\n}}\n'


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("file", ["main.tf", "app.tf"])
def test_a_read_through_a_local_is_rewritten(tree, cli, name, file):
    held = f"locals {{\n  {name} = mongodbatlas_cluster.main\n  alias = local.{name}\n}}\n"
    files = {"main.tf": VERSIONS + CLUSTER + held, "app.tf": ""}
    files[file] += reader(f"local.{name}.srv_address")
    tree.write(files | {"other.tf": reader("local.alias.srv_address").replace("app", "other")})
    assert cli("rewrite").status == 0
    assert f"local.{name}{NEW_READ}" in tree.read(file)
    assert f"local.alias{NEW_READ}" in tree.read("other.tf")


@pytest.mark.parametrize("name", NAMES)
def test_a_local_in_json_is_followed(tree, cli, name):
    held = json.dumps({"locals": {name: "${mongodbatlas_cluster.main}"}})
    main = VERSIONS + CLUSTER + reader(f"local.{name}.srv_address")
    tree.write({"main.tf": main, "held.tf.json": held})
    assert cli("rewrite").status == 0
    assert "mongodbatlas_advanced_cluster.main" in tree.read("held.tf.json")
    assert f"local.{name}{NEW_READ}" in tree.read("main.tf")


@pytest.mark.parametrize("name", NAMES)
def test_a_variable_in_a_file_of_its_own_is_found(tree, cli, name):
    variable = f'variable "{name}" {{\n  type    = number\n  default = 0\n}}\n'
    main = VERSIONS + adding(CLUSTER, f"disk_size_gb = var.{name}")
    tree.write({"main.tf": main, "disk.tf": variable})
    assert cli("rewrite").status == 0
    assert f"var.{name} == 0 ? null" in tree.read("main.tf")


@pytest.mark.parametrize("name", NAMES)
def test_compare_sees_a_read_that_was_left_behind(tree, cli, name):
    held = f"locals {{\n  {name} = mongodbatlas_cluster.main\n}}\n"
    before = VERSIONS + CLUSTER + held + reader(f"local.{name}.srv_address")
    tree.write({"before/main.tf": before, "after/main.tf": before})
    cli("rewrite", "after")
    assert cli("compare", "before", "after").status == 0
    tree.write({"after/main.tf": tree.read("after/main.tf").replace(NEW_READ, ".srv_address")})
    assert cli("compare", "before", "after").status == 1


def test_a_resource_that_reads_itself_is_rewritten(tree, cli):
    step = '  provisioner "local-exec" {\n    command = "ping ${self.srv_address}"\n  }\n}\n'
    tree.write({"main.tf": VERSIONS + CLUSTER.removesuffix("}\n") + step})
    assert cli("rewrite").status == 0
    assert f"self{NEW_READ}" in tree.read("main.tf")
