# ==> main.tf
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

locals {
  search_listed_regions = concat(
    [for region_key, region in var.replicas : {
      region_name     = region_key
      priority        = 0
      electable_nodes = 0
      read_only_nodes = coalesce(region, 0)
    }],
    [
      # Takes the writes.
      {
        region_name     = "US_EAST_1"
        priority        = 7
        electable_nodes = 3
        read_only_nodes = 0
      },
    ],
  )

  # Atlas lists regions by priority, highest first.
  search_regions = reverse(values({
    for region in distinct(local.search_listed_regions) : "${region.priority}:${region.region_name}" => region
  }))
}

resource "mongodbatlas_advanced_cluster" "search" {
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "search"
  cluster_type = "REPLICASET"

  replication_specs = [{
    region_configs = [for region in local.search_regions : {
      provider_name = "AWS"
      region_name   = region.region_name
      priority      = region.priority
      electable_specs = {
        instance_size = "M20"
        node_count    = region.electable_nodes
      }
      read_only_specs = {
        instance_size = "M20"
        node_count    = region.read_only_nodes
      }
    }]
  }]
}

moved {
  from = mongodbatlas_cluster.search
  to   = mongodbatlas_advanced_cluster.search
}
