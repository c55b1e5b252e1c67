# Already one spec for each shard, which the older forms of the API cannot describe.
resource "mongodbatlas_advanced_cluster" "uneven" {
  project_id   = var.project_id
  name         = "uneven"
  cluster_type = "SHARDED"

  dynamic "replication_specs" {
    for_each = ["M30", "M40"]

    content {
      region_configs {
        provider_name = "AWS"
        region_name   = "EU_WEST_1"
        priority      = 7

        electable_specs {
          instance_size = replication_specs.value
          node_count    = 3
          disk_size_gb  = 80
        }

        analytics_specs {
          instance_size = "M30"
          node_count    = 1
        }

        analytics_auto_scaling {
          compute_enabled           = true
          compute_max_instance_size = "M50"
        }
      }
    }
  }
}

output "sizes" {
  value = mongodbatlas_advanced_cluster.uneven.replication_specs[*].region_configs[0].electable_specs[0].instance_size
}
