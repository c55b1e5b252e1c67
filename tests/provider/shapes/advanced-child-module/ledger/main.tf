terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.20"
    }
  }
}

variable "project_id" {
  type      = string
  sensitive = true
}

variable "name" {
  type = string
}

variable "shards" {
  type = number
}

resource "mongodbatlas_advanced_cluster" "this" {
  project_id   = var.project_id
  name         = var.name
  cluster_type = "SHARDED"

  replication_specs {
    num_shards = var.shards

    region_configs {
      provider_name = "AZURE"
      region_name   = "EUROPE_NORTH"
      priority      = 7

      electable_specs {
        instance_size = "M30"
        node_count    = 3
      }
    }
  }
}

output "connection_strings" {
  value = mongodbatlas_advanced_cluster.this.connection_strings
}
