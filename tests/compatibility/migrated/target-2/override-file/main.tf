terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 2.0"
    }
  }
}

resource "mongodbatlas_advanced_cluster" "stage" {
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "stage"
  cluster_type = "REPLICASET"

  replication_specs = [
    {
      region_configs = [
        {
          provider_name = "AWS"
          region_name   = "US_EAST_1"
          priority      = 7
          electable_specs = {
            instance_size = "M30"
            node_count    = 3
          }
        },
      ]
    },
  ]
}

moved {
  from = mongodbatlas_cluster.stage
  to   = mongodbatlas_advanced_cluster.stage
}
