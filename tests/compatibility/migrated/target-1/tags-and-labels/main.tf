terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
    }
  }
}

variable "tags" {
  type    = map(string)
  default = {}
}

variable "labels" {
  type    = list(object({ key = string, value = string }))
  default = [{ key = "tier", value = "1" }, { key = "tier", value = "1" }]
}

resource "mongodbatlas_advanced_cluster" "billing" {
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "billing"
  cluster_type = "REPLICASET"

  replication_specs {
    zone_name = "Zone 1"
    region_configs {
      provider_name = "AWS"
      region_name   = "SA_EAST_1"
      priority      = 7
      electable_specs {
        instance_size = "M10"
        node_count    = 3
      }
    }
  }

  tags {
    key   = "cost centre"
    value = "4410" # finance
  }
  dynamic "tags" {
    for_each = var.tags
    content {
      key   = tags.key
      value = tags.value
    }
  }
  dynamic "labels" {
    for_each = var.labels
    content {
      key   = labels.value.key
      value = labels.value.value
    }
  }
}

removed {
  from = mongodbatlas_cluster.billing

  lifecycle {
    destroy = false
  }
}

import {
  to = mongodbatlas_advanced_cluster.billing
  id = "6710aa55bb66cc77dd88ee99-billing"
}

output "tag_keys" {
  value = sort(mongodbatlas_advanced_cluster.billing.tags[*].key)
}

output "labels" {
  value = mongodbatlas_advanced_cluster.billing.labels
}
