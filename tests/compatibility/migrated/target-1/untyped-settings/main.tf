terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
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

  dynamic "replication_specs" {
    for_each = range(coalesce(try(var.config.shards, null), 1))
    content {
      zone_id = try(var.config.zone, null)

      dynamic "region_configs" {
        for_each = var.config.places
        content {
          provider_name = lookup(region_configs.value, "cloud", "AWS")
          region_name   = region_configs.value.region
          priority      = try(region_configs.value.priority, 7)

          dynamic "electable_specs" {
            for_each = can(region_configs.value.voters) ? [region_configs.value.voters] : []
            content {
              instance_size = electable_specs.value.size
              node_count    = try(electable_specs.value.count, null)
            }
          }
        }
      }
    }
  }
}

output "zone" {
  value = mongodbatlas_advanced_cluster.loose.replication_specs[0].zone_name
}

output "containers" {
  value = merge([mongodbatlas_advanced_cluster.loose.replication_specs[0].container_id]...)
}
