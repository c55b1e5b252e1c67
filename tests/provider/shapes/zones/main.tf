resource "mongodbatlas_cluster" "world" {
  project_id                  = var.project_id
  name                        = "world"
  cluster_type                = "GEOSHARDED"
  cloud_backup                = true
  provider_name               = "AWS"
  provider_instance_size_name = "M30"

  replication_specs {
    zone_name  = "Europe"
    num_shards = 2

    regions_config {
      region_name     = "EU_WEST_1"
      priority        = 7
      electable_nodes = 3
    }
  }

  replication_specs {
    zone_name  = "America"
    num_shards = 1

    regions_config {
      region_name     = "US_EAST_1"
      priority        = 7
      electable_nodes = 3
    }
  }

  replication_specs {
    zone_name  = "Asia"
    num_shards = 1

    regions_config {
      region_name     = "AP_SOUTH_1"
      priority        = 7
      electable_nodes = 3
    }
  }
}
