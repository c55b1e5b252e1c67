terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
    }
  }
}

variable "paid" {
  default = false
}

resource "mongodbatlas_cluster" "free" {
  count                       = var.paid ? 0 : 1
  project_id                  = "6710aa55bb66cc77dd88ee99"
  name                        = "free"
  provider_name               = "TENANT"
  backing_provider_name       = "GCP"
  provider_region_name        = "CENTRAL_US"
  provider_instance_size_name = "M0"
}

resource "mongodbatlas_cluster" "paid" {
  count                       = var.paid ? 1 : 0
  project_id                  = "6710aa55bb66cc77dd88ee99"
  name                        = "paid"
  provider_name               = "GCP"
  provider_region_name        = "CENTRAL_US"
  provider_instance_size_name = "M10"
  disk_size_gb                = var.disk
}

variable "disk" {
  default = 20
}

locals {
  chosen = one(concat(mongodbatlas_cluster.free, mongodbatlas_cluster.paid))
}

output "scales" {
  value = [local.chosen.auto_scaling_compute_enabled, local.chosen.srv_address]
}
