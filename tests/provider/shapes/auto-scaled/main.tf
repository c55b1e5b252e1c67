resource "mongodbatlas_cluster" "busy" {
  project_id                  = var.project_id
  name                        = "busy"
  cluster_type                = "SHARDED"
  cloud_backup                = true
  provider_name               = "AWS"
  provider_instance_size_name = "M30"
  disk_size_gb                = 40

  auto_scaling_disk_gb_enabled                    = true
  auto_scaling_compute_enabled                    = true
  auto_scaling_compute_scale_down_enabled         = true
  provider_auto_scaling_compute_min_instance_size = "M30"
  provider_auto_scaling_compute_max_instance_size = "M60"

  replication_specs {
    num_shards = 2

    regions_config {
      region_name     = "EU_WEST_1"
      priority        = 7
      electable_nodes = 3
      read_only_nodes = 1
    }

    regions_config {
      region_name     = "EU_WEST_2"
      priority        = 6
      electable_nodes = 2
    }
  }

  lifecycle {
    ignore_changes = [provider_instance_size_name, disk_size_gb]
  }
}
