# ==> main.tf
terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
    }
  }
}

variable "kind" {
  type    = string
  default = null
}

variable "shards" {
  default = 3
}

variable "cloud" {
  default = "GCP"
}

variable "iops" {
  type    = number
  default = null
}

variable "terabytes" {
  default = 0
}

variable "connector" {
  type    = map(string)
  default = { enabled = "true" }
}

variable "teams" {
  type    = list(object({ team = string, region = string }))
  default = []
}

locals {
  pool_zones = coalescelist(
    [for spec in distinct([for spec in var.teams : { region = spec.region }]) : {
      num_shards      = 3
      zone_name       = null
      region_name     = spec.region
      priority        = 7
      electable_nodes = 3
    }],
    # Without any of these, the cluster has one region.
    [{
      num_shards      = coalesce(var.shards, 1)
      zone_name       = "Zone 1"
      region_name     = "WESTERN_EUROPE"
      priority        = 7
      electable_nodes = 3
    }],
  )
}

resource "mongodbatlas_advanced_cluster" "pool" {
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "pool"
  cluster_type = coalesce(var.kind, coalesce(var.shards, 1) > 1 ? "SHARDED" : "REPLICASET")
  disk_size_gb = var.terabytes * 1000
  bi_connector_config {
    enabled         = try(var.connector.enabled, null)
    read_preference = try(var.connector.read_preference, null)
  }

  dynamic "replication_specs" {
    for_each = flatten([
      for zone in local.pool_zones : [for shard in range(zone.num_shards) : zone]
    ])
    content {
      zone_name = replication_specs.value.zone_name
      region_configs {
        provider_name = var.cloud
        region_name   = replication_specs.value.region_name
        priority      = replication_specs.value.priority
        electable_specs {
          instance_size = "M30"
          node_count    = replication_specs.value.electable_nodes
          disk_iops     = var.cloud == "AWS" ? var.iops : null
        }
      }
    }
  }

  dynamic "labels" {
    for_each = ["shared", "costly", "shared"]
    content {
      key   = labels.value
      value = "yes"
    }
  }
}

removed {
  from = mongodbatlas_cluster.pool

  lifecycle {
    destroy = false
  }
}

import {
  to = mongodbatlas_advanced_cluster.pool
  id = "6710aa55bb66cc77dd88ee99-pool"
}
