terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 2.0"
    }
  }
}

resource "mongodbatlas_advanced_cluster" "maps" {
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "maps"
  cluster_type = "REPLICASET"

  replication_specs = [
    {
      region_configs = [
        {
          provider_name = "GCP"
          region_name   = "EASTERN_US" # primary
          priority      = 7
          electable_specs = {
            instance_size = "M30"
            node_count    = 3
          }
        },
        # Close to the drivers.
        {
          provider_name = "GCP"
          region_name   = "WESTERN_US"
          priority      = 0
          read_only_specs = {
            instance_size = "M30"
            node_count    = 2
          }
        },
        # For the reports.
        {
          provider_name = "GCP"
          region_name   = "CENTRAL_US"
          priority      = 0
          analytics_specs = {
            instance_size = "M30"
            node_count    = 1
          }
        },
      ]
    },
  ]
}

moved {
  from = mongodbatlas_cluster.maps
  to   = mongodbatlas_advanced_cluster.maps
}
