variable "project_id" {
  type = string
}

resource "mongodbatlas_cluster" "catalogue" {
  project_id   = var.project_id
  name         = "catalogue"
  cluster_type = "SHARDED"
  cloud_backup = true # required by the retention policy

  provider_name               = "AWS"
  provider_instance_size_name = "M40" # the indexes must fit in memory

  replication_specs {
    num_shards = 3
    regions_config {
      region_name     = "US_EAST_2"
      priority        = 7
      electable_nodes = 3
    }
  }

  labels {
    key   = "team"
    value = "storefront"
  }
}
