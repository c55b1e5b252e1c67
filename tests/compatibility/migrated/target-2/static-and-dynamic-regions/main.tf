terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 2.0"
    }
  }
}

variable "replicas" {
  type    = map(number)
  default = { US_WEST_2 = 1, CA_CENTRAL_1 = 2 }
}

resource "mongodbatlas_advanced_cluster" "search" {
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "search"
  cluster_type = "REPLICASET"

  replication_specs = [
    {
      region_configs = reverse(values({
        for region in distinct(concat(
          [
            for region_key, region in var.replicas : {
              region_name     = region_key
              priority        = 0
              electable_nodes = 0
              read_only_nodes = region
            }
          ],
          [
            # Takes the writes.
            {
              region_name     = "US_EAST_1"
              priority        = 7
              electable_nodes = 3
              read_only_nodes = 0
            },
          ],
          )) : "${region.priority}:${region.region_name}" => {
          provider_name = "AWS"
          region_name   = region.region_name
          priority      = region.priority
          electable_specs = region.electable_nodes > 0 ? {
            instance_size = "M20"
            node_count    = region.electable_nodes
          } : null
          read_only_specs = region.read_only_nodes > 0 ? {
            instance_size = "M20"
            node_count    = region.read_only_nodes
          } : null
        }
      }))
    },
  ]
}

moved {
  from = mongodbatlas_cluster.search
  to   = mongodbatlas_advanced_cluster.search
}
