terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
    }
  }
}

variable "cloud" {
  type    = string
  default = "TENANT"
}

variable "size" {
  type    = string
  default = "M0"
}

variable "disk" {
  type    = number
  default = 0
}

resource "mongodbatlas_advanced_cluster" "preview" {
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "preview"
  cluster_type = "REPLICASET"
  disk_size_gb = var.cloud != "TENANT" ? var.disk : null

  replication_specs {
    zone_name = "Zone 1"
    region_configs {
      provider_name         = var.cloud
      backing_provider_name = var.cloud == "TENANT" ? "AZURE" : null
      region_name           = "EUROPE_WEST"
      priority              = 7
      electable_specs {
        instance_size = var.size
        node_count    = var.cloud != "TENANT" ? 3 : null
      }
      dynamic "auto_scaling" {
        for_each = var.cloud != "TENANT" ? [1] : []
        content {
          disk_gb_enabled = false
        }
      }
    }
  }
}

removed {
  from = mongodbatlas_cluster.preview

  lifecycle {
    destroy = false
  }
}

import {
  to = mongodbatlas_advanced_cluster.preview
  id = "6710aa55bb66cc77dd88ee99-preview"
}

output "size" {
  value = mongodbatlas_advanced_cluster.preview.replication_specs[0].region_configs[0].electable_specs[0].instance_size
}
