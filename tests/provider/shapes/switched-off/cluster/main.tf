terraform {
  required_providers {
    mongodbatlas = {
      source = "mongodb/mongodbatlas"
    }
  }
}

variable "project_id" {}
variable "name" {}

variable "enabled" {
  default = true
}

variable "region" {
  type    = string
  default = null
}

variable "regions" {
  type    = list(object({ name = string, priority = number, nodes = number }))
  default = null
}

resource "mongodbatlas_cluster" "this" {
  count = var.enabled ? 1 : 0

  project_id                  = var.project_id
  name                        = var.name
  cluster_type                = "REPLICASET"
  provider_name               = "AWS"
  provider_region_name        = var.region
  provider_instance_size_name = "M10"

  dynamic "replication_specs" {
    for_each = length(var.regions) > 0 ? [var.regions] : []

    content {
      num_shards = 1

      dynamic "regions_config" {
        for_each = replication_specs.value

        content {
          region_name     = regions_config.value.name
          priority        = regions_config.value.priority
          electable_nodes = regions_config.value.nodes
        }
      }
    }
  }
}
