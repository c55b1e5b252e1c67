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

resource "mongodbatlas_advanced_cluster" "pool" {
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "pool"
  cluster_type = coalesce(var.kind, var.shards > 1 ? "SHARDED" : "REPLICASET")
  disk_size_gb = var.terabytes * 1000
  bi_connector_config {
    enabled         = try(var.connector.enabled, null)
    read_preference = try(var.connector.read_preference, null)
  }

  dynamic "replication_specs" {
    for_each = flatten([
      for spec in distinct([for spec in var.teams : { region = spec.region }]) : [for shard in range(3) : spec]
    ])
    content {
      region_configs {
        provider_name = var.cloud
        region_name   = replication_specs.value.region
        priority      = 7
        electable_specs {
          instance_size = "M30"
          node_count    = 3
          disk_iops     = var.cloud == "AWS" ? var.iops : null
        }
      }
    }
  }
  dynamic "replication_specs" {
    for_each = range(length(var.teams) == 0 ? var.shards : 0)
    content {
      zone_name = "Zone 1"
      region_configs {
        provider_name = var.cloud
        region_name   = "WESTERN_EUROPE"
        priority      = 7
        electable_specs {
          instance_size = "M30"
          node_count    = 3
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
