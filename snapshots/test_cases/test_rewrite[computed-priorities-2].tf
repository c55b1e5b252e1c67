# ==> main.tf
terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 2.0"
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

  replication_specs = [for shard in range(coalesce(var.shards, 1)) : {
    region_configs = [
      # The filter keeps the provider from checking the order before it is known.
      for region in [
        {
          provider_name = var.cloud
          region_name   = "US_EAST_1"
          priority      = var.first
          electable_specs = {
            instance_size = "M30"
            node_count    = 2
            disk_iops     = var.iops == 0 ? null : var.iops
          }
        },
        {
          provider_name = "AWS"
          region_name   = "US_WEST_1"
          priority      = 6
          electable_specs = {
            instance_size = "M30"
            node_count    = 1
          }
        },
      ] : region if abs(region.priority) >= 0
    ]
  }]
}
