"""Small pieces of configuration for the tests of the loader, the engine and the command line."""

CLUSTER = """\
resource "mongodbatlas_cluster" "main" {
  project_id                  = "5f1a2b3c4d5e6f7a8b9c0d1e"
  name                        = "ledger"
  provider_name               = "AWS"
  provider_region_name        = "US_EAST_1"
  provider_instance_size_name = "M10" # the smallest dedicated size
}
"""

SHARDED = """\
resource "mongodbatlas_advanced_cluster" "events" {
  project_id   = "5f1a2b3c4d5e6f7a8b9c0d1e"
  name         = "events"
  cluster_type = "SHARDED"

  replication_specs {
    num_shards = 2
    region_configs {
      provider_name = "AWS"
      region_name   = "US_EAST_1"
      priority      = 7
      electable_specs {
        instance_size = "M30"
        node_count    = 3
      }
    }
  }
}
"""

READER = """\
output "cluster_name" {
  value = mongodbatlas_cluster.main.name
}
"""

VERSIONS = """\
terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.41"
    }
  }
}
"""

UNRELATED = 'resource "terraform_data" "marker" {}\n'
BROKEN = "locals {\n  size = = 3\n}\n"


def call(source, name="child"):
    return f'module "{name}" {{\n  source = "{source}"\n}}\n'


def adding(resource, *lines):
    """The resource with more lines just before its closing brace."""
    return resource.removesuffix("}\n") + "".join(f"  {line}\n" for line in lines) + "}\n"


def output(value):
    return f'output "value" {{\n  value = {value}\n}}\n'
