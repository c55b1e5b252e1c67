terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
    }
  }
}

variable "replicas" {
  type    = map(number)
  default = { US_WEST_2 = 1, CA_CENTRAL_1 = 2 }
}

resource "mongodbatlas_cluster" "search" {
  project_id                  = "6710aa55bb66cc77dd88ee99"
  name                        = "search"
  cluster_type                = "REPLICASET"
  provider_name               = "AWS"
  provider_instance_size_name = "M20"

  replication_specs {
    num_shards = 1
    dynamic "regions_config" {
      for_each = var.replicas
      content {
        region_name     = regions_config.key
        priority        = 0
        electable_nodes = 0
        read_only_nodes = regions_config.value
      }
    }
    # Takes the writes.
    regions_config {
      region_name     = "US_EAST_1"
      priority        = 7
      electable_nodes = 3
    }
  }
}
