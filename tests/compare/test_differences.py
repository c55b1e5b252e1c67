import pytest

from .conftest import cluster

NEW = "mongodbatlas_advanced_cluster.db"
READ = "mongodbatlas_cluster.db.srv_address"
SCALED = "num_shards = 2\n  lifecycle {\n    ignore_changes = [provider_instance_size_name]\n  }"
KEPT = "lifecycle {\n    prevent_destroy = true\n  }"
OUTPUT = f'output "uri" {{\n  value = {READ}\n}}\n'
CONSUMER = f'resource "terraform_data" "app" {{\n  input = "${{var.user}}@${{{READ}}}"\n}}\n'
PROVIDER = f'provider "mongodb" {{\n  host = {READ}\n}}\n'
IMAGINED = 'data "external" "it" {}\n' + cluster("disk_size_gb = data.external.it.result.disk")


@pytest.mark.parametrize(
    "text, old, new, said",
    [
        (cluster(), '"M30"', '"M40"', 'was "M30" (before/main.tf:6), and is "M40" (after/main.tf:'),
        (cluster("mongo_db_major_version = 7"), '"7.0"', '"7"', 'was "7.0"'),
        (cluster("num_shards = 2"), "range(2)", "range(3)", "had 2 shards"),
        (cluster("disk_size_gb = 40"), "disk_size_gb", "disk_gb", "was 40"),
        (cluster(), "cluster_type", "tags = {}\n  cluster_type", "tags was not set"),
        (cluster(), "cluster_type", "timeouts = {}\n  cluster_type", "timeouts was not set"),
        (cluster(), "cluster_type", "cloud_backup = true\n  cluster_type", "no longer evaluates"),
        (cluster(), "cluster_type", "provider = mongodbatlas.b\n  cluster_type", "provider is new"),
        (cluster(), f"= {NEW}", f"= {NEW}2", f"destroyed, and created again as {NEW}"),
        (cluster(SCALED), "replication_specs[1]", "replication_specs[2]", "was ignored"),
        (cluster(KEPT), "= true", "= false", "prevent_destroy was there"),
        (cluster() + OUTPUT, "standard_srv", "standard", 'output.uri was "mongodb+srv://'),
        (cluster() + OUTPUT, "strings.", "strings[0].", "output.uri no longer evaluates"),
        (cluster() + OUTPUT, "value", "sensitive = true\n  value", "now declared sensitive"),
        (cluster() + CONSUMER, "standard_srv", "private_srv", "terraform_data.app.input was"),
        (cluster() + PROVIDER, "standard_srv", "private_srv", "provider.mongodb.host was"),
        (IMAGINED, "== 0", "== 1", "with data.external.it.result.disk = 0"),
    ],
)
def test_a_right_rewrite_is_the_same_until_it_is_edited(edited, text, old, new, said):
    assert edited(text) == (0, "Same clusters in 1 environment.\n", "")
    done = edited(text, old, new)
    assert done.status == 1 and said in done.out


def test_only_the_environment_that_differs_is_named(edited):
    files = {
        "main.tf": 'variable "disk" {}\n' + cluster("disk_size_gb = var.disk"),
        "dev.tfvars": "disk = 0\n",
        "prod.tfvars": "disk = 80\n",
    }
    done = edited(files, "== 0", "== 1")
    assert "in after (dev.tfvars):" in done.out and "prod.tfvars" not in done.out
    assert done.out.endswith("Differences in 1 environment. Same clusters in 1 environment.\n")


def test_each_value_of_a_validation_is_tried(edited):
    rule = 'validation {\n condition = contains(["8.0", "7"], var.v)\n error_message = "No."\n}'
    text = f'variable "v" {{\n{rule}\n}}\n' + cluster("mongo_db_major_version = var.v")
    done = edited(text, 'format("%.1f", var.v)', "var.v")
    assert done.status == 1 and 'with var.v = "7"' in done.out


@pytest.mark.parametrize("format", ["text", "json", "github", "sarif", "markdown"])
@pytest.mark.parametrize("tag", ['key = var.s\n value = "hand"', 'key = "hand"\n value = var.s'])
def test_a_sensitive_value_stays_out(edited, tag, format):
    text = 'variable "s" {\n  sensitive = true\n  default = "hunter2"\n}\n'
    done = edited(text + cluster(f"tags {{\n {tag}\n}}"), "hand", "other", "--format", format)
    assert done.status == 1 and "hunter2" not in done.out


def test_what_did_not_evaluate_before_is_not_counted_as_the_same(edited):
    done = edited(cluster('disk_size_gb = tonumber("large")'))
    assert done.status == 0 and "note[not-compared]" in done.out
    assert done.out.endswith("1 environment could not be compared in full.\n")


def test_a_root_that_has_lost_its_only_cluster_differs(tree, cli):
    tree.write({"a/main.tf": cluster(), "b/main.tf": "locals {}\n"})
    done = cli("compare", "a", "b")
    assert done.status == 1 and "would be destroyed" in done.out


SECRET = 'variable "key" {\n  sensitive = true\n}\n'
LOGIN = f'output "uri" {{\n  sensitive = true\n  value = "${{var.key}}@${{{READ}}}"\n}}\n'


@pytest.mark.parametrize("new", ["", "sensitive = false"])
def test_a_variable_that_loses_sensitive(edited, new):
    done = edited(SECRET + cluster() + LOGIN, "sensitive = true", new)
    assert done.status == 1 and "var.key was declared sensitive (before/main.tf:1)" in done.out


@pytest.mark.parametrize("lost, name", [(SECRET, "var.key"), (LOGIN, "output.uri")])
def test_a_called_module_that_loses_sensitive(tree, cli, lost, name):
    text, call = SECRET + cluster() + LOGIN, 'module "db" {\n  source = "./db"\n  key = "k"\n}\n'
    exposed = text.replace(lost, lost.replace("sensitive = true", ""))
    tree.write({"a/main.tf": call, "b/main.tf": call, "a/db/m.tf": text, "b/db/m.tf": exposed})
    done = cli("compare", "a", "b")
    assert done.status == 1 and f"module.db.{name} was declared sensitive" in done.out


@pytest.mark.parametrize(
    "declared, disk, shown",
    [
        ('variable "v" {}', "var.v.disk != null ? var.v.disk : 10", "var.v.disk"),
        ('data "a" "b" {}', "jsondecode(data.a.b.text).disk", "jsondecode(data.a.b.text).disk = 0"),
    ],
)
def test_values_are_tried_behind_a_test_for_null_and_in_a_document(edited, declared, disk, shown):
    text = f"{declared}\n" + cluster(f"disk_size_gb = {disk}")
    assert edited(text).out == "Same clusters in 1 environment.\n"
    done = edited(text, *(("== 0", "== 1") if "json" in disk else (": 10", ": 20")))
    assert done.status == 1 and shown in done.out
