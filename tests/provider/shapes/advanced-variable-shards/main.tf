variable "shards" {
  type    = number
  default = 3
}

variable "disk_gb" {
  type    = number
  default = 60
}

resource "mongodbatlas_advanced_cluster" "metrics" {
  project_id   = var.project_id
  name         = "metrics"
  cluster_type = "SHARDED"
  disk_size_gb = var.disk_gb

  replication_specs {
    num_shards = var.shards

    region_configs {
      provider_name = "AWS"
      region_name   = "EU_WEST_1"
      priority      = 7

      electable_specs {
        instance_size = "M30"
        node_count    = 3
      }

      analytics_specs {
        instance_size = "M40"
        node_count    = 1
      }
    }

    region_configs {
      provider_name = "AZURE"
      region_name   = "EUROPE_NORTH"
      priority      = 6

      electable_specs {
        instance_size = "M30"
        node_count    = 2
      }
    }
  }
}

output "shards" {
  value = mongodbatlas_advanced_cluster.metrics.replication_specs[0].num_shards
}

output "disk_gb" {
  value = mongodbatlas_advanced_cluster.metrics.disk_size_gb
}

output "containers" {
  value = mongodbatlas_advanced_cluster.metrics.replication_specs[0].container_id
}
