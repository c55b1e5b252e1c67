resource "mongodbatlas_cluster" "reports" {
  project_id                  = var.project_id
  name                        = "reports"
  cluster_type                = "REPLICASET"
  provider_name               = "AWS"
  provider_instance_size_name = "M30"
  disk_size_gb                = 64

  replication_specs {
    num_shards = 1

    regions_config {
      region_name     = "AP_SOUTH_1"
      priority        = 0
      electable_nodes = 0
      read_only_nodes = 1
    }

    regions_config {
      region_name     = "EU_WEST_1"
      priority        = 7
      electable_nodes = 3
    }

    regions_config {
      region_name     = "US_WEST_2"
      analytics_nodes = 1
    }
  }
}
