terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
    }
  }
}

resource "mongodbatlas_cluster" "maps" {
  project_id                  = "6710aa55bb66cc77dd88ee99"
  name                        = "maps"
  cluster_type                = "REPLICASET"
  provider_name               = "GCP"
  provider_instance_size_name = "M30"

  replication_specs {
    num_shards = 1

    # For the reports.
    regions_config {
      region_name     = "CENTRAL_US"
      analytics_nodes = 1
    }
    # Close to the drivers.
    regions_config {
      region_name     = "WESTERN_US"
      priority        = 0
      read_only_nodes = 2
    }
    regions_config {
      region_name     = "EASTERN_US" # primary
      priority        = 7
      electable_nodes = 3
    }
    regions_config {
      region_name     = "WESTERN_US"
      priority        = 0
      read_only_nodes = 2
    }
  }
}
