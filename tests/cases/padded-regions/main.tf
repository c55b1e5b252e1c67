variable "regions" {
  type = list(object({ name = string, priority = number, nodes = number }))
}

resource "mongodbatlas_cluster" "search" {
  project_id                   = "0123456789abcdef01234567"
  name                         = "search"
  cluster_type                 = "REPLICASET"
  provider_name                = "AWS"
  provider_instance_size_name  = "M30"
  auto_scaling_compute_enabled = true

  provider_auto_scaling_compute_max_instance_size = "M60"

  replication_specs {
    num_shards = 1

    dynamic "regions_config" {
      for_each = var.regions
      content {
        region_name     = regions_config.value.name
        priority        = regions_config.value.priority
        electable_nodes = regions_config.value.nodes
      }
    }
  }

  lifecycle {
    ignore_changes = [provider_instance_size_name]
  }
}
