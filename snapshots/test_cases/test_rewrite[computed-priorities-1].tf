# main.tf:33: first-plan: the state still groups these shards, so the plan shows them being added

# ==> main.tf
terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
    }
  }
}

variable "first" {
  type    = number
  default = 7
}

variable "shards" {
  default = "2"
}

variable "iops" {
  default = 0
}

variable "cloud" {
  default = "AWS"
}

resource "mongodbatlas_advanced_cluster" "ranked" {
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "ranked"
  cluster_type = "SHARDED"

  dynamic "replication_specs" {
    for_each = range(coalesce(var.shards, 1))
    content {
      region_configs {
        provider_name = var.cloud
        region_name   = "US_EAST_1"
        priority      = var.first
        electable_specs {
          instance_size = "M30"
          node_count    = 2
          disk_iops     = var.iops
        }
      }
      region_configs {
        provider_name = "AWS"
        region_name   = "US_WEST_1"
        priority      = 6
        electable_specs {
          instance_size = "M30"
          node_count    = 1
        }
      }
    }
  }
}
