# main.tf:68: not-compared: in one-zone-of-sizes: output.sandbox_scales could not be evaluated before: there is no such position among 0 elements (main.tf:68)

# ==> main.tf
terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 2.0"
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

  advanced_configuration = {
    no_table_scan = true
  }

  replication_specs = flatten([
    for spec in var.shards : [
      for shard in range(spec.copies) : {
        region_configs = [{
          provider_name = "AWS"
          region_name   = "US_EAST_1"
          priority      = 7
          electable_specs = {
            instance_size = spec.size
            node_count    = 3
          }
        }]
      }
    ]
  ])
}

resource "mongodbatlas_advanced_cluster" "sandbox" {
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "sandbox"
  cluster_type = "REPLICASET"

  replication_specs = [{
    region_configs = [{
      provider_name         = "TENANT"
      backing_provider_name = "AWS"
      region_name           = "US_EAST_1"
      priority              = 7
      electable_specs = {
        instance_size = "M0"
      }
    }]
  }]
}

locals {
  # The number of shards in each of the replication_specs that provider 1.x had.
  uneven_shard_counts = [for spec in var.shards : spec.copies]
}

output "second_size" {
  value = mongodbatlas_advanced_cluster.uneven.replication_specs[local.uneven_shard_counts[0]].region_configs[0].electable_specs.instance_size
}

output "sandbox_scales" {
  value = try(
    mongodbatlas_advanced_cluster.sandbox.replication_specs[0].region_configs[0].auto_scaling.compute_enabled,
    false
  )
}
