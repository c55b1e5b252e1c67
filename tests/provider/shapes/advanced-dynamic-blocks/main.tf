variable "zones" {
  type = map(object({
    shards = optional(number)
    regions = list(object({
      name      = string
      priority  = number
      electable = optional(number, 0)
      read_only = optional(number, 0)
    }))
  }))
  default = {
    east = {
      regions = [{ name = "US_EAST_1", priority = 7, electable = 3 }]
    }
    west = {
      shards = 2
      regions = [
        { name = "US_WEST_2", priority = 7, electable = 3, read_only = 1 },
        { name = "US_WEST_1", priority = 0, read_only = 2 },
      ]
    }
  }
}

resource "mongodbatlas_advanced_cluster" "fleet" {
  project_id   = var.project_id
  name         = "fleet"
  cluster_type = "GEOSHARDED"

  dynamic "replication_specs" {
    for_each = var.zones
    iterator = zone

    content {
      zone_name  = zone.key
      num_shards = zone.value.shards

      dynamic "region_configs" {
        for_each = zone.value.regions

        content {
          provider_name = "AWS"
          region_name   = region_configs.value.name
          priority      = region_configs.value.priority

          dynamic "electable_specs" {
            for_each = region_configs.value.electable > 0 ? [1] : []

            content {
              instance_size = "M30"
              node_count    = region_configs.value.electable
            }
          }

          read_only_specs {
            instance_size = "M30"
            node_count    = region_configs.value.read_only
          }
        }
      }
    }
  }
}
