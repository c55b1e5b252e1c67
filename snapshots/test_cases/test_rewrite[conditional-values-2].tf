# main.tf:48: auto-scaled-size: if Atlas has scaled instance_size, the plan sets it back

# ==> main.tf
terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 2.0"
    }
  }
}

variable "production" {
  type    = bool
  default = true
}

variable "release" {
  type    = number
  default = 8
}

variable "shards" {
  type    = number
  default = 2
}

variable "volume" {
  type    = string
  default = "STANDARD"
}

variable "shrink" {
  type    = bool
  default = true
}

resource "mongodbatlas_advanced_cluster" "switch" {
  project_id             = "6710aa55bb66cc77dd88ee99"
  name                   = "switch"
  cluster_type           = var.production ? "SHARDED" : "REPLICASET"
  mongo_db_major_version = var.production ? (var.release != null ? format("%.1f", var.release) : null) : null

  replication_specs = [for shard in range(var.production ? coalesce(var.shards, 1) : 1) : {
    region_configs = [{
      provider_name = "AWS"
      region_name   = "US_EAST_1"
      priority      = 7
      electable_specs = {
        instance_size   = "M30"
        node_count      = 3
        ebs_volume_type = var.production ? var.volume : null
      }
      auto_scaling = {
        compute_enabled            = var.production
        compute_scale_down_enabled = var.shrink
        compute_min_instance_size  = var.production && coalesce(var.shrink, false) ? "M30" : null
        compute_max_instance_size  = var.production ? "M50" : null
      }
    }]
  }]
}
