terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
    }
  }
}

variable "cloud" {
  type    = string
  default = "TENANT"
}

variable "size" {
  type    = string
  default = "M0"
}

variable "disk" {
  type    = number
  default = 0
}

resource "mongodbatlas_cluster" "preview" {
  project_id                   = "6710aa55bb66cc77dd88ee99"
  name                         = "preview"
  provider_name                = var.cloud
  backing_provider_name        = "AZURE"
  provider_region_name         = "EUROPE_WEST"
  provider_instance_size_name  = var.size
  disk_size_gb                 = var.disk
  auto_scaling_disk_gb_enabled = false
}

output "size" {
  value = mongodbatlas_cluster.preview.provider_instance_size_name
}
