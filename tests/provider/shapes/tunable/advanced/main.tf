resource "mongodbatlas_advanced_cluster" "this" {
  project_id   = var.project_id
  name         = var.name
  cluster_type = var.shards > 1 ? "SHARDED" : "REPLICASET"
  disk_size_gb = var.disk_gb

  dynamic "replication_specs" {
    for_each = range(var.shards)
    content {
      region_configs {
        provider_name = "AWS"
        region_name   = "EU_WEST_1"
        priority      = 7

        electable_specs {
          instance_size = var.size
          node_count    = var.electable_nodes
        }

        read_only_specs {
          instance_size = var.size
          node_count    = var.read_only_nodes
        }

        dynamic "analytics_specs" {
          for_each = var.analytics_nodes > 0 ? [1] : []
          content {
            instance_size = var.size
            node_count    = var.analytics_nodes
          }
        }

        auto_scaling {
          compute_enabled           = var.scales
          compute_max_instance_size = var.scales ? "M60" : null
        }
      }

      dynamic "region_configs" {
        for_each = var.other_regions
        content {
          provider_name = "AWS"
          region_name   = region_configs.value.name
          priority      = region_configs.value.priority

          electable_specs {
            instance_size = var.size
            node_count    = 2
          }
        }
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
