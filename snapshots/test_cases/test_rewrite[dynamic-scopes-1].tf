# main.tf:36: shards-by-position: changing this count later moves the shards of the zones that follow
# main.tf:31: zone-order: if Atlas has these zones in another order, the plan swaps their shards
# main.tf:31: shifted-zones: these zones may differ in their blocks, and take each other's positions
# main.tf:36: first-plan: the state still groups these shards, so the plan shows them being added

# ==> main.tf
terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
    }
  }
}

variable "zones" {
  type = map(object({
    shards  = optional(number)
    regions = list(object({ name = string, nodes = number, readers = optional(number) }))
  }))
  default = {
    north = { shards = 2, regions = [{ name = "EU_NORTH_1", nodes = 3, readers = 1 }] }
    south = { regions = [{ name = "EU_SOUTH_1", nodes = 2 }, { name = "EU_WEST_3", nodes = 1 }] }
  }
}

variable "oplog" {
  type    = number
  default = null
}

resource "mongodbatlas_advanced_cluster" "atlas" {
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "atlas"
  cluster_type = "GEOSHARDED"

  dynamic "replication_specs" {
    for_each = flatten([
      for shard_key, shard_2 in var.zones :
      [for shard in range(coalesce(shard_2.shards, 1)) : { key = shard_key, value = shard_2 }]
    ])
    iterator = shard_2
    content {
      zone_name = "zone-${shard_2.value.key}"

      dynamic "region_configs" {
        for_each = shard_2.value.value.regions
        content {
          provider_name = "AWS"
          region_name   = [for shard in [region_configs.value] : shard.name][0]
          priority      = 7 - region_configs.key
          electable_specs {
            instance_size = "M30"
            node_count    = region_configs.value.nodes
          }
          dynamic "read_only_specs" {
            for_each = region_configs.value.readers == null ? [] : [region_configs.value.readers]
            content {
              instance_size = "M30"
              node_count    = read_only_specs.value
            }
          }
        }
      }
    }
  }

  dynamic "advanced_configuration" {
    for_each = var.oplog[*] # absent unless asked for
    content {
      oplog_size_mb = advanced_configuration.value
    }
  }
}

locals {
  # The number of shards in each of the replication_specs that provider 1.x had.
  atlas_shard_counts = [for shard in var.zones : coalesce(shard.shards, 1)]
}

output "shards" {
  # Kept as it was before the provider upgrade, so that what reads it does not change.
  value = { for zone in [for zone in range(length(local.atlas_shard_counts)) : {
    num_shards = local.atlas_shard_counts[zone]
    zone_name = mongodbatlas_advanced_cluster.atlas.replication_specs[
      sum(concat([0], slice(local.atlas_shard_counts, 0, zone)))
    ].zone_name
  }] : zone.zone_name => zone.num_shards }
}
