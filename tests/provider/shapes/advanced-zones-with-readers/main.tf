# Only the second zone has read-only nodes, and expanding the first one moves it along the list.
resource "mongodbatlas_advanced_cluster" "catalog" {
  project_id   = var.project_id
  name         = "catalog"
  cluster_type = "GEOSHARDED"

  replication_specs {
    zone_name  = "Europe"
    num_shards = 2

    region_configs {
      provider_name = "AWS"
      region_name   = "EU_WEST_1"
      priority      = 7

      electable_specs {
        instance_size = "M30"
        node_count    = 3
      }
    }
  }

  replication_specs {
    zone_name = "America"

    region_configs {
      provider_name = "AWS"
      region_name   = "US_EAST_1"
      priority      = 7

      electable_specs {
        instance_size = "M30"
        node_count    = 3
      }

      read_only_specs {
        instance_size = "M30"
        node_count    = 2
      }
    }
  }
}
