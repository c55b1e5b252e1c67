# The blocks form sets, so the cluster has one shard, one region and one tag.
variable "regions" {
  type    = list(string)
  default = ["EU_WEST_1", "EU_WEST_1"]
}

variable "teams" {
  type    = list(string)
  default = ["data", "data"]
}

resource "mongodbatlas_cluster" "echo" {
  project_id                  = var.project_id
  name                        = "echo"
  cluster_type                = "REPLICASET"
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M10"

  dynamic "replication_specs" {
    for_each = var.teams

    content {
      num_shards = 1

      dynamic "regions_config" {
        for_each = var.regions

        content {
          region_name     = regions_config.value
          priority        = 7
          electable_nodes = 3
        }
      }
    }
  }

  dynamic "tags" {
    for_each = var.teams

    content {
      key   = "team"
      value = tags.value
    }
  }
}
