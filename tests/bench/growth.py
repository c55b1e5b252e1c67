"""Shapes on which gathering evidence can take more than linear time. Each grows with its scale."""

import json

from .inputs import PROJECT, TERRAGRUNT_ROOT, VERSIONS, cluster, reader, unit

_SIZES = ("M30", "M40", "M50")

_CLUSTER = """
resource "mongodbatlas_cluster" "this" {
  REPEAT
  project_id                  = var.project_id
  name                        = "records"
  cluster_type                = "SHARDED"
  provider_name               = "AWS"
  provider_instance_size_name = SETTINGS.size

  replication_specs {
    num_shards = SETTINGS.shards
    regions_config {
      region_name     = "US_EAST_1"
      priority        = 7
      electable_nodes = 3
      read_only_nodes = SETTINGS.readers
    }
  }
}
"""


def _settings(number):
    users = f'{{ app_{number} = {{ role = "readWrite" }}, report_{number} = {{ role = "read" }} }}'
    numbers = f"shards = {1 + number % 4}, readers = {number % 2}"
    return f'{{ size = "{_SIZES[number % 3]}", {numbers}, users = {users} }}'


def _module(local_lines, settings, repeat="", rest=""):
    resource = _CLUSTER.replace("SETTINGS", settings).replace("REPEAT", repeat)
    body = "".join(f"  {line}\n" for line in local_lines)
    choice = 'variable "environment" {\n  type = string\n}\n'
    return {"main.tf": f"{VERSIONS}{PROJECT}{choice}locals {{\n{body}}}\n{resource}{rest}"}


def _map(count):
    return ["all = {", *(f"  name_{n} = {_settings(n)}" for n in range(count)), "}"]


def fleet(scale):
    return _module(_map(300 * scale), "each.value", repeat="for_each = local.all")


def environments(scale):
    return _module(_map(300 * scale), "local.all[var.environment]")


def diamond(scale):
    depth = 12 * scale
    lines = [f"step_{n + 1} = {{ a = local.step_{n}, b = local.step_{n} }}" for n in range(depth)]
    return _module([f"step_0 = {_settings(1)}", *lines], f"local.step_{depth}" + ".a" * depth)


def local_chain(scale):
    """A value goes down one chain to the cluster, and the cluster down another to an output."""
    length = 150 * scale
    lines = [f"in_0 = {_settings(1)}", "out_0 = mongodbatlas_cluster.this"]
    lines += [f"{way}_{n + 1} = local.{way}_{n}" for n in range(length) for way in ("in", "out")]
    output = f'output "uri" {{\n  value = local.out_{length}.srv_address\n}}\n'
    return _module(lines[::-1], f"local.in_{length}", rest=output)


def conditional_chain(scale):
    length = 100 * scale
    lines = [
        f'step_{n + 1} = var.environment == "name_{n}" ? {_settings(n)} : local.step_{n}'
        for n in range(length)
    ]
    return _module([f"step_0 = {_settings(1)}", *lines], f"local.step_{length}")


def absurd_count(scale):
    return _module(
        [f'all = {{ size = "M30", shards = {10_000 * scale}, readers = 0 }}'], "local.all"
    )


def units(scale):
    """All run one module, and include one file."""
    files = {"root.hcl": TERRAGRUNT_ROOT, "db/main.tf": VERSIONS + PROJECT + cluster(0) + reader(0)}
    return files | {f"live/{n}/terragrunt.hcl": unit("../../db") for n in range(50 * scale)}


def json_clusters(scale):
    region = {"region_name": "US_EAST_1", "priority": 7, "electable_nodes": 3}
    clusters = {
        f"records_{number}": {
            "project_id": "${var.project_id}",
            "name": f"records-{number}",
            "cluster_type": "SHARDED",
            "provider_name": "AWS",
            "provider_instance_size_name": "M30",
            "replication_specs": [{"num_shards": 2, "regions_config": [region]}],
        }
        for number in range(50 * scale)
    }
    text = json.dumps({"resource": {"mongodbatlas_cluster": clusters}}, indent=2)
    return {"main.tf.json": text, "versions.tf": VERSIONS + PROJECT}
