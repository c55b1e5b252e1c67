resource "mongodbatlas_advanced_cluster" "world" {
  project_id   = var.project_id
  name         = "world"
  cluster_type = "GEOSHARDED"

  dynamic "replication_specs" {
    for_each = { Americas = "US_EAST_1", Europe = "EU_WEST_1" }
    content {
      zone_name = replication_specs.key

      region_configs {
        provider_name = "AWS"
        region_name   = replication_specs.value
        priority      = 7

        electable_specs {
          instance_size = "M30"
          node_count    = 3
        }
      }
    }
  }
}

resource "mongodbatlas_global_cluster_config" "world" {
  project_id   = var.project_id
  cluster_name = mongodbatlas_advanced_cluster.world.name

  managed_namespaces {
    db               = "shop"
    collection       = "customers"
    custom_shard_key = "email"
  }

  custom_zone_mappings {
    location = "IS"
    zone     = "Europe"
  }
}

output "mapped_countries" {
  value = keys(mongodbatlas_global_cluster_config.world.custom_zone_mapping)
}
