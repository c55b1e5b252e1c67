resource "mongodbatlas_advanced_cluster" "users" {
  project_id   = var.project_id
  name         = "users"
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
    zone_name = "Asia"

    region_configs {
      provider_name = "AWS"
      region_name   = "AP_SOUTH_1"
      priority      = 7

      electable_specs {
        instance_size = "M30"
        node_count    = 5
      }
    }
  }
}

output "second_zone" {
  value = mongodbatlas_advanced_cluster.users.replication_specs[1].zone_name
}

output "zone_names" {
  value = mongodbatlas_advanced_cluster.users.replication_specs[*].zone_name
}
