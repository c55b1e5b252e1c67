"""Pieces of Terragrunt repositories."""

from textwrap import indent

from ..samples import VERSIONS

INCLUDE = 'include "root" {\n  path = find_in_parent_folders("root.hcl")\n}\n'

DATABASE = """\
variable "shards" {
  type = number
}

variable "mongo_version" {
  type    = string
  default = "7.0"
}

resource "mongodbatlas_cluster" "main" {
  project_id                  = "5f1a2b3c4d5e6f7a8b9c0d1e"
  name                        = "ledger"
  mongo_db_major_version      = var.mongo_version
  provider_name               = "AWS"
  provider_region_name        = "US_EAST_1"
  provider_instance_size_name = "M10"
}
"""


def generate(contents=VERSIONS, name="versions.tf", if_exists="overwrite"):
    return (
        f'generate "{name.partition(".")[0]}" {{\n  path      = "{name}"\n'
        f'  if_exists = "{if_exists}"\n  contents  = <<-EOT\n{indent(contents, "    ")}  EOT\n}}\n'
    )


def unit(source="../../modules//db", *more):
    return "\n".join([INCLUDE, f'terraform {{\n  source = "{source}"\n}}\n', *more])
