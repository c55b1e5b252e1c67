variable "second_zone" {
  default = "Europe"
}

resource "mongodbatlas_cluster" "doubled" {
  project_id                  = var.project_id
  name                        = "doubled"
  cluster_type                = "SHARDED"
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
    zone_name  = var.second_zone
    num_shards = 2
    regions_config {
      region_name     = "EU_WEST_1"
      priority        = 7
      electable_nodes = 3
    }
  }
}
