variable "layouts" {
  type = map(object({ shards = number, region = string, readers = optional(number) }))
  default = {
    large = { shards = 2, region = "US_EAST_1", readers = 1 }
    usual = null
  }
}

resource "mongodbatlas_cluster" "sized" {
  for_each = var.layouts

  project_id                  = var.project_id
  name                        = each.key
  cluster_type                = each.value == null ? null : "SHARDED"
  provider_name               = "AWS"
  provider_region_name        = each.value == null ? "EU_WEST_1" : null
  provider_instance_size_name = "M30"

  dynamic "replication_specs" {
    for_each = each.value == null ? [] : [each.value]
    content {
      num_shards = replication_specs.value.shards
      regions_config {
        region_name     = replication_specs.value.region
        priority        = 7
        electable_nodes = 5
        read_only_nodes = replication_specs.value.readers
      }
    }
  }
}
