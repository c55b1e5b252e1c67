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

resource "mongodbatlas_cluster" "cell" {
  count = length(var.shards)

  project_id                  = "6710aa55bb66cc77dd88ee99"
  name                        = "cell-${count.index}"
  cluster_type                = var.shards[count.index] > 1 ? "SHARDED" : "REPLICASET"
  num_shards                  = var.shards[count.index]
  provider_name               = "AWS"
  provider_region_name        = "US_EAST_1"
  provider_instance_size_name = "M30"

  auto_scaling_compute_enabled                    = true
  provider_auto_scaling_compute_max_instance_size = "M60"

  lifecycle {
    ignore_changes = [provider_instance_size_name]
  }
}

output "shards" {
  value = mongodbatlas_cluster.cell.*.num_shards
}

output "zone_ids" {
  value = length([for cell in mongodbatlas_cluster.cell : one(cell.replication_specs).zone_name])
}
