# main.tf:24: assumed-topology: 3 nodes and 1 shard assumed, so the plan would undo any growth in Atlas

# ==> main.tf
terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 2.0"
    }
  }
}

variable "paid" {
  default = false
}

resource "mongodbatlas_advanced_cluster" "free" {
  count        = var.paid ? 0 : 1
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "free"
  cluster_type = "REPLICASET"

  replication_specs = [{
    region_configs = [{
      provider_name         = "TENANT"
      backing_provider_name = "GCP"
      region_name           = "CENTRAL_US"
      priority              = 7
      electable_specs       = { instance_size = "M0" }
    }]
  }]
}

moved {
  from = mongodbatlas_cluster.free
  to   = mongodbatlas_advanced_cluster.free
}

resource "mongodbatlas_advanced_cluster" "paid" {
  count        = var.paid ? 1 : 0
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "paid"
  cluster_type = "REPLICASET"

  replication_specs = [{
    region_configs = [{
      provider_name = "GCP"
      region_name   = "CENTRAL_US"
      priority      = 7
      electable_specs = {
        instance_size = "M10"
        node_count    = 3
        disk_size_gb  = var.disk == 0 ? null : var.disk
      }
    }]
  }]
}

moved {
  from = mongodbatlas_cluster.paid
  to   = mongodbatlas_advanced_cluster.paid
}

variable "disk" {
  default = 20
}

locals {
  chosen = one(concat(mongodbatlas_advanced_cluster.free, mongodbatlas_advanced_cluster.paid))
}

output "scales" {
  value = [try(local.chosen.replication_specs[0].region_configs[0].auto_scaling.compute_enabled, false), local.chosen.connection_strings.standard_srv]
}
