# main.tf:15: assumed-topology: 3 nodes assumed, so the plan would undo any growth in Atlas
# main.tf:30: ignore-changes-bound: the paths cover up to 4 shards, and leave any more unprotected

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
  type    = list(number)
  default = [1, 3]
}

resource "mongodbatlas_advanced_cluster" "cell" {
  count = length(var.shards)

  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "cell-${count.index}"
  cluster_type = var.shards[count.index] > 1 ? "SHARDED" : "REPLICASET"

  dynamic "replication_specs" {
    for_each = range(coalesce(var.shards[count.index], 1))
    content {
      zone_name = "Zone 1"
      region_configs {
        provider_name = "AWS"
        region_name   = "US_EAST_1"
        priority      = 7
        electable_specs {
          instance_size = "M30"
          node_count    = 3
        }
        auto_scaling {
          compute_enabled           = true
          compute_max_instance_size = "M60"
        }
      }
    }
  }

  lifecycle {
    ignore_changes = [
      # Covers up to 4 shards.
      replication_specs[0].region_configs[0].electable_specs[0].instance_size,
      replication_specs[1].region_configs[0].electable_specs[0].instance_size,
      replication_specs[2].region_configs[0].electable_specs[0].instance_size,
      replication_specs[3].region_configs[0].electable_specs[0].instance_size,
    ]
  }
}

removed {
  from = mongodbatlas_cluster.cell

  lifecycle {
    destroy = false
  }
}

import {
  for_each = { for index in range(length(var.shards)) : index => index }
  to       = mongodbatlas_advanced_cluster.cell[each.value]
  id       = "6710aa55bb66cc77dd88ee99-cell-${each.value}"
}

output "shards" {
  value = [for item in mongodbatlas_advanced_cluster.cell : length(item.replication_specs)]
}

output "zone_ids" {
  value = length([for cell in mongodbatlas_advanced_cluster.cell : cell.replication_specs[0].zone_name])
}
