terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 2.0"
    }
  }
}

resource "mongodbatlas_advanced_cluster" "unit" {
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "unit"
  cluster_type = "REPLICASET"

  replication_specs = [
    {
      region_configs = [
        {
          provider_name = "AWS"
          region_name   = "US_EAST_1"
          priority      = 7
          electable_specs = {
            instance_size = "M10"
            node_count    = 3
          }
        },
      ]
    },
  ]
}

moved {
  from = mongodbatlas_cluster.unit
  to   = mongodbatlas_advanced_cluster.unit
}
