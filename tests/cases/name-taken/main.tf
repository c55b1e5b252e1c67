terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
    }
  }
}

resource "mongodbatlas_cluster" "db" {
  project_id                  = "6710aa55bb66cc77dd88ee99"
  name                        = "old"
  provider_name               = "AWS"
  provider_region_name        = "US_EAST_2"
  provider_instance_size_name = "M10"
}

moved {
  from = mongodbatlas_cluster.first
  to   = mongodbatlas_cluster.db
}

resource "mongodbatlas_advanced_cluster" "db" {
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "new"
  cluster_type = "REPLICASET"
  replication_specs {
    region_configs {
      provider_name = "AWS"
      region_name   = "US_EAST_2"
      priority      = 7
      electable_specs {
        instance_size = "M10"
        node_count    = 3
      }
    }
  }
}

output "names" {
  value = [mongodbatlas_cluster.db.name, mongodbatlas_advanced_cluster.db.name]
}
