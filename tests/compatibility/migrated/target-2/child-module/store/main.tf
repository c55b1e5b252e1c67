terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 2.0"
    }
  }
}

variable "name" {}

resource "mongodbatlas_advanced_cluster" "this" {
  count        = 1
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = var.name
  cluster_type = "REPLICASET"

  replication_specs = [
    {
      region_configs = [
        {
          provider_name = "AZURE"
          region_name   = "EUROPE_NORTH"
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
  from = mongodbatlas_cluster.this
  to   = mongodbatlas_advanced_cluster.this
}

output "cluster" {
  value = one(mongodbatlas_advanced_cluster.this)
}

output "strings" {
  value = mongodbatlas_advanced_cluster.this[0].connection_strings[*]
}
