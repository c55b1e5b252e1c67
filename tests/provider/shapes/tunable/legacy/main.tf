resource "mongodbatlas_cluster" "this" {
  project_id                  = var.project_id
  name                        = var.name
  cluster_type                = var.shards > 1 ? "SHARDED" : "REPLICASET"
  provider_name               = "AWS"
  provider_instance_size_name = var.size
  disk_size_gb                = var.disk_gb

  auto_scaling_compute_enabled                    = var.scales
  auto_scaling_compute_scale_down_enabled         = var.scales
  provider_auto_scaling_compute_min_instance_size = "M30"
  provider_auto_scaling_compute_max_instance_size = "M60"

  replication_specs {
    num_shards = var.shards

    regions_config {
      region_name     = "EU_WEST_1"
      priority        = 7
      electable_nodes = var.electable_nodes
      read_only_nodes = var.read_only_nodes
      analytics_nodes = var.analytics_nodes
    }

    dynamic "regions_config" {
      for_each = var.other_regions
      content {
        region_name     = regions_config.value.name
        priority        = regions_config.value.priority
        electable_nodes = 2
      }
    }
  }

  dynamic "tags" {
    for_each = var.tags
    content {
      key   = tags.key
      value = tags.value
    }
  }
}
