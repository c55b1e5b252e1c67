variable "shards" {
  type    = number
  default = 3
}

variable "analytics_nodes" {
  type    = number
  default = 0
}

resource "mongodbatlas_cluster" "grown" {
  project_id                  = var.project_id
  name                        = "grown"
  cluster_type                = "SHARDED"
  provider_name               = "AWS"
  provider_instance_size_name = "M30"
  disk_size_gb                = 40

  auto_scaling_disk_gb_enabled                    = true
  auto_scaling_compute_enabled                    = true
  provider_auto_scaling_compute_max_instance_size = "M60"

  replication_specs {
    num_shards = var.shards

    regions_config {
      region_name     = "EU_WEST_1"
      priority        = 7
      electable_nodes = 3
      analytics_nodes = var.analytics_nodes
    }
  }

  lifecycle {
    ignore_changes = [provider_instance_size_name, disk_size_gb]
  }
}
