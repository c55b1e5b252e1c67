terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
    }
  }
}

variable "kind" {
  type    = string
  default = null
}

variable "shards" {
  default = 3
}

variable "cloud" {
  default = "GCP"
}

variable "iops" {
  type    = number
  default = null
}

variable "terabytes" {
  default = 0
}

variable "connector" {
  type    = map(string)
  default = { enabled = "true" }
}

variable "teams" {
  type    = list(object({ team = string, region = string }))
  default = []
}

resource "mongodbatlas_cluster" "pool" {
  project_id                  = "6710aa55bb66cc77dd88ee99"
  name                        = "pool"
  cluster_type                = var.kind
  num_shards                  = var.shards
  provider_name               = var.cloud
  provider_region_name        = "WESTERN_EUROPE"
  provider_instance_size_name = "M30"
  provider_disk_iops          = var.iops
  disk_size_gb                = var.terabytes * 1000
  bi_connector                = var.connector

  dynamic "replication_specs" {
    for_each = var.teams
    content {
      num_shards = 3
      regions_config {
        region_name     = replication_specs.value.region
        priority        = 7
        electable_nodes = 3
      }
    }
  }

  dynamic "labels" {
    for_each = ["shared", "costly", "shared"]
    content {
      key   = labels.value
      value = "yes"
    }
  }
}
