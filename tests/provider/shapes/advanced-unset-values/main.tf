# Provider 1.x reads 0 and "" as "not set". Provider 2.x compares them with what Atlas holds.
variable "backing_provider" {
  type    = string
  default = ""
}

variable "iops" {
  type    = number
  default = 0
}

variable "max_time_ms" {
  type    = number
  default = 0
}

variable "version_number" {
  type    = string
  default = null
}

variable "delete_on_timeout" {
  type    = bool
  default = true
}

resource "mongodbatlas_advanced_cluster" "search" {
  project_id               = var.project_id
  name                     = "search"
  cluster_type             = "REPLICASET"
  mongo_db_major_version   = var.version_number
  delete_on_create_timeout = var.delete_on_timeout

  replication_specs {
    num_shards = 1

    region_configs {
      provider_name         = "GCP"
      backing_provider_name = var.backing_provider
      region_name           = "CENTRAL_US"
      priority              = 7

      electable_specs {
        instance_size = "M10"
        node_count    = 3
        disk_iops     = var.iops
      }

      auto_scaling {
        compute_enabled           = false
        compute_min_instance_size = ""
        compute_max_instance_size = ""
      }
    }
  }

  advanced_configuration {
    default_max_time_ms = var.max_time_ms
    oplog_size_mb       = 0
  }
}
