terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 2.0"
    }
  }
}

resource "mongodbatlas_advanced_cluster" "queue" {
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "queue"
  cluster_type = "REPLICASET"

  replication_specs = [
    {
      region_configs = [
        {
          provider_name = "AWS"
          region_name   = "US_WEST_2"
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
  from = mongodbatlas_cluster.queue
  to   = mongodbatlas_advanced_cluster.queue
}

module "worker" {
  source = "./worker"
  cluster = {
    connection_strings = mongodbatlas_advanced_cluster.queue.connection_strings[*]
    name               = mongodbatlas_advanced_cluster.queue.name
    srv_address        = mongodbatlas_advanced_cluster.queue.connection_strings.standard_srv
  }
}

output "summary" {
  value = module.worker.summary
}
