resource "mongodbatlas_advanced_cluster" "free" {
  project_id   = var.project_id
  name         = "free"
  cluster_type = "REPLICASET"

  replication_specs {
    region_configs {
      provider_name         = "TENANT"
      backing_provider_name = "AWS"
      region_name           = "US_EAST_1"
      priority              = 7

      electable_specs {
        instance_size = "M0"
        node_count    = 0
      }
    }
  }
}

resource "mongodbatlas_advanced_cluster" "flex" {
  project_id   = var.project_id
  name         = "flex"
  cluster_type = "REPLICASET"

  replication_specs {
    region_configs {
      provider_name         = "FLEX"
      backing_provider_name = "AWS"
      region_name           = "US_EAST_1"
      priority              = 7
    }
  }
}

output "addresses" {
  value = [
    mongodbatlas_advanced_cluster.free.connection_strings.0.standard_srv,
    mongodbatlas_advanced_cluster.flex.connection_strings.0.standard_srv,
  ]
}
