# main.tf:36: shards-by-position: changing this count later moves the shards of the zones that follow
# main.tf:31: zone-order: if Atlas has these zones in another order, the plan swaps their shards

# ==> main.tf
terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 2.0"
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

  replication_specs = flatten([
    for shard_key, shard_3 in var.zones : [
      for shard_2 in range(coalesce(shard_3.shards, 1)) : {
        zone_name = "zone-${shard_key}"

        region_configs = [for region_index, region in shard_3.regions : {
          provider_name = "AWS"
          region_name   = [for shard in [region] : shard.name][0]
          priority      = 7 - region_index
          electable_specs = {
            instance_size = "M30"
            node_count    = region.nodes
          }
          read_only_specs = region.readers != null ? {
            instance_size = "M30"
            node_count    = region.readers
          } : null
        }]
      }
    ]
  ])

  advanced_configuration = one([for advanced in var.oplog[*] : { # absent unless asked for
    oplog_size_mb = advanced
  }])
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
