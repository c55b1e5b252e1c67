terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 2.0"
    }
  }
}

variable "config" {
  type    = any
  default = { places = [{ region = "US_EAST_1", voters = { size = "M10", count = 3 } }] }
}

resource "mongodbatlas_advanced_cluster" "loose" {
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "loose"
  cluster_type = try(var.config.type, "REPLICASET")

  replication_specs = [
    for shard in range(coalesce(try(var.config.shards, null), 1)) : {
      region_configs = [
        for region in var.config.places : {
          provider_name = lookup(region, "cloud", "AWS")
          region_name   = region.region
          priority      = try(region.priority, 7)

          electable_specs = can(region.voters) ? {
            instance_size = region.voters.size
            node_count    = try(region.voters.count, null)
          } : null
        }
      ]
    }
  ]
}

output "zone" {
  value = mongodbatlas_advanced_cluster.loose.replication_specs[0].zone_name
}

output "containers" {
  value = merge([mongodbatlas_advanced_cluster.loose.replication_specs[0].container_id]...)
}
