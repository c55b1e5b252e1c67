variable "home_priority" {
  type    = number
  default = 6
}

variable "standby_priority" {
  type    = number
  default = 7
}

resource "mongodbatlas_cluster" "failover" {
  project_id                  = var.project_id
  name                        = "failover"
  cluster_type                = "REPLICASET"
  provider_name               = "GCP"
  provider_instance_size_name = "M10"

  replication_specs {
    num_shards = 1

    regions_config {
      region_name     = "CENTRAL_US"
      priority        = var.home_priority
      electable_nodes = 2
    }

    regions_config {
      region_name     = "EASTERN_US"
      priority        = var.standby_priority
      electable_nodes = 2
    }

    regions_config {
      region_name     = "WESTERN_US"
      priority        = 5
      electable_nodes = 1
    }
  }
}
