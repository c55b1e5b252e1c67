resource "mongodbatlas_advanced_cluster" "feed" {
  project_id   = var.project_id
  name         = "feed"
  cluster_type = "SHARDED"
  disk_size_gb = 40

  replication_specs {
    num_shards = 2

    region_configs {
      provider_name = "AWS"
      region_name   = "EU_WEST_1"
      priority      = 7

      electable_specs {
        instance_size = "M30"
        node_count    = 3
      }

      auto_scaling {
        disk_gb_enabled           = true
        compute_enabled           = true
        compute_max_instance_size = "M60"
      }
    }
  }

  lifecycle {
    ignore_changes = [
      disk_size_gb,
      replication_specs[0].region_configs[0].electable_specs[0].instance_size,
    ]
  }
}
