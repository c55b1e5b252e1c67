# main.tf:28: first-plan: the state still groups these shards, so the plan shows them being added

# ==> main.tf
terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
    }
  }
}

variable "shards" {
  type    = list(object({ size = string, copies = optional(number, 1) }))
  default = [{ size = "M50" }, { size = "M30" }]
}

resource "mongodbatlas_advanced_cluster" "uneven" {
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "uneven"
  cluster_type = "SHARDED"

  advanced_configuration {
    change_stream_options_pre_and_post_images_expire_after_seconds = -1
    no_table_scan                                                  = true
  }

  dynamic "replication_specs" {
    for_each = flatten([
      for spec in var.shards : [for shard in range(spec.copies) : spec]
    ])
    content {
      region_configs {
        provider_name = "AWS"
        region_name   = "US_EAST_1"
        priority      = 7
        electable_specs {
          instance_size = replication_specs.value.size
          node_count    = 3
        }
      }
    }
  }
}

resource "mongodbatlas_advanced_cluster" "sandbox" {
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "sandbox"
  cluster_type = "REPLICASET"

  replication_specs {
    region_configs {
      provider_name         = "TENANT"
      backing_provider_name = "AWS"
      region_name           = "US_EAST_1"
      priority              = 7
      electable_specs {
        instance_size = "M0"
      }
      auto_scaling {
        compute_enabled = false
      }
    }
  }
}

locals {
  # The number of shards in each of the replication_specs that provider 1.x had.
  uneven_shard_counts = [for spec in var.shards : spec.copies]
}

output "second_size" {
  value = mongodbatlas_advanced_cluster.uneven.replication_specs[local.uneven_shard_counts[0]].region_configs[0].electable_specs[0].instance_size
}

output "sandbox_scales" {
  value = mongodbatlas_advanced_cluster.sandbox.replication_specs[0].region_configs[0].auto_scaling[0].compute_enabled
}
