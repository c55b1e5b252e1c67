"""Mistakes of a migration by hand that change no value of a cluster."""

import pytest

from .conftest import cluster

OLD, NEW = "mongodbatlas_cluster.db", "mongodbatlas_advanced_cluster.db"
SAME = "Same clusters in 1 environment.\n"
AWAITED = f"depends_on = [{NEW}]"
SIZE = ".replication_specs[0].region_configs[0].electable_specs.instance_size"
OTHERS = 'resource "terraform_data" "peering" {}\nresource "terraform_data" "other" {}\n'
CHILD = {"app/main.tf": 'variable "uri" { default = "" }\n'}


def reader(*lines):
    return cluster() + "\n".join(['resource "terraform_data" "app" {', *lines, "}\n"])


def lifecycle(line):
    return reader(f"input = {OLD}.name", f"lifecycle {{\n{line}\n}}")


WAITING = reader(f"depends_on = [{OLD}]")
RESTARTED = lifecycle(f"replace_triggered_by = [{OLD}.provider_instance_size_name]")
CALL = f'module "app" {{\nsource = "./app"\nuri = {OLD}.name\ndepends_on = [{OLD}]\n}}\n'
LOOKUP = f"""data "mongodbatlas_cluster" "seen" {{
  project_id = "p"
  name       = "db"
  depends_on = [{OLD}]
}}
"""
CHECK = f"""check "size" {{
  assert {{
    condition     = {OLD}.provider_instance_size_name != "M10"
    error_message = "Too small."
  }}
}}
"""
OFF = f'resource "terraform_data" "off" {{\ncount = 0\ninput = {OLD}.name\n}}\n'
RENAMED = f"moved {{\nfrom = mongodbatlas_cluster.first\nto = {OLD}\n}}\n"
MISTAKES = {
    "a reader no longer waits": (WAITING, AWAITED, "", "terraform_data.app.depends_on was there"),
    "a module no longer waits": (cluster() + CALL, AWAITED, "", "module.app.depends_on was"),
    "a lookup no longer waits": (cluster() + LOOKUP, AWAITED, "", "seen.depends_on was"),
    "the cluster waits for another": (
        cluster("depends_on = [terraform_data.peering]") + OTHERS,
        "data.peering]",
        "data.other]",
        "db.depends_on was there",
    ),
    "any update replaces a reader": (RESTARTED, SIZE, "", "app.replace_triggered_by was there"),
    "a trigger has its old name": (RESTARTED, SIZE, ".disk_size_gb", "app no longer evaluates"),
    "a reader can be destroyed": (
        lifecycle("prevent_destroy = true"),
        "= true",
        "= false",
        "app.prevent_destroy was there",
    ),
    "a reader ignores less": (
        lifecycle("ignore_changes = all"),
        "= all",
        "= [input]",
        "app.ignore_changes was there",
    ),
    "the cluster ignores everything": (
        cluster("lifecycle {\nignore_changes = [paused]\n}"),
        "[paused]",
        "all",
        "db.ignore_changes is now `all`",
    ),
    "a check is stale": (cluster() + CHECK, SIZE, ".disk_size_gb", "check.size no longer"),
    "code that is off is stale": (cluster() + OFF, f"{NEW}.name", f"{OLD}.name", "is still named"),
    "a rename is retargeted": (cluster() + RENAMED, f"to = {OLD}", f"to = {NEW}", "ambiguous"),
}


@pytest.mark.parametrize("text, old, new, said", MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_a_difference(edited, text, old, new, said):
    files = {"main.tf": text, **CHILD}
    assert edited(files).out == SAME
    done = edited(files, old, new)
    assert done.status == 1 and said in done.out


def test_a_resource_that_reads_the_cluster_need_not_list_it(edited):
    assert edited(reader(f"input = {OLD}.name", f"depends_on = [{OLD}]"), AWAITED, "").out == SAME


def test_a_value_that_nothing_reads_must_still_evaluate(edited):
    call = 'module "db" { source = "./db" }\nlocals { host = module.db.uri }\n'
    files = {"main.tf": call, "db/main.tf": cluster() + f'output "uri" {{ value = {OLD}.name }}\n'}
    done = edited(files, "module.db.uri", "module.db.uri[0]")
    assert done.status == 1 and "local.host no longer evaluates" in done.out


def test_so_must_the_output_of_a_called_module(tree, cli, edited):
    output = f'output "uri" {{ value = {OLD}.srv_address }}\n'
    edited({"main.tf": 'module "db" { source = "./db" }\n', "db/main.tf": cluster() + output})
    text = tree.read("after/db/main.tf")
    tree.write({"after/db/main.tf": text.replace("connection_strings.standard_srv", "srv_address")})
    assert "output.uri no longer evaluates" in cli("compare", "before", "after").out


ZONE = """cluster_type = "REPLICASET"
  replication_specs {
    num_shards = 1
    regions_config {
      region_name     = "EU_WEST_1"
      priority        = 7
      electable_nodes = 3
    }
    regions_config {
      region_name     = "EU_WEST_2"
      priority        = 6
      electable_nodes = 2
    }
  }"""


@pytest.mark.parametrize(
    "old, new, is_refused",
    [
        ("= 7", "= 7 + var.zero", True),
        ("= 7", "= local.first", True),
        ("= 7", "= var.zero == 0 ? 7 : 7", False),
        ("= 6", "= 6 + var.zero", False),
    ],
)
def test_provider_2_checks_priorities_before_variables_are_known(edited, old, new, is_refused):
    values = 'variable "zero" { default = 0 }\nlocals { first = var.zero + 7 }\n'
    done = edited(cluster(ZONE) + values, old, new)
    assert (done.status == 1 and "fails `terraform validate`" in done.out) == is_refused
    assert is_refused or done.out == SAME


@pytest.mark.parametrize(
    "old, new", [("= true", '= "true"'), ("lifecycle", "provider = mongodbatlas\nlifecycle")]
)
def test_another_spelling_of_a_meta_argument_is_the_same(edited, old, new):
    assert edited(cluster("lifecycle {\nprevent_destroy = true\n}"), old, new).out == SAME
