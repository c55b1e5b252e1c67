terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
    }
  }
}

resource "mongodbatlas_advanced_cluster" "db_migrated" {
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "old"
  cluster_type = "REPLICASET"

  replication_specs {
    zone_name = "Zone 1"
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

removed {
  from = mongodbatlas_cluster.db

  lifecycle {
    destroy = false
  }
}

import {
  to = mongodbatlas_advanced_cluster.db_migrated
  id = "6710aa55bb66cc77dd88ee99-old"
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
  value = [mongodbatlas_advanced_cluster.db_migrated.name, mongodbatlas_advanced_cluster.db.name]
}
