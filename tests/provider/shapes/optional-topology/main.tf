# Where the dynamic block yields nothing, the root arguments decide.
variable "regions" {
  type = map(list(string))
  default = {
    single = []
    spread = ["EU_WEST_2", "EU_WEST_1", "EU_WEST_3"]
  }
}

resource "mongodbatlas_cluster" "either" {
  for_each = var.regions

  project_id                  = var.project_id
  name                        = "either-${each.key}"
  cluster_type                = "REPLICASET"
  provider_name               = "AWS"
  provider_region_name        = length(each.value) == 0 ? "EU_NORTH_1" : null
  provider_instance_size_name = "M10"

  dynamic "replication_specs" {
    for_each = length(each.value) == 0 ? [] : [each.value]

    content {
      num_shards = 1

      dynamic "regions_config" {
        for_each = replication_specs.value

        content {
          region_name     = regions_config.value
          priority        = 7 - regions_config.key
          electable_nodes = 1
        }
      }
    }
  }
}
